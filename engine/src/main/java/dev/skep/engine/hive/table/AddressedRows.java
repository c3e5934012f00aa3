package dev.skep.engine.hive.table;

import static dev.skep.connector.capability.RowChange.ADDRESS;

import dev.skep.connector.DataType;
import dev.skep.connector.Field;
import dev.skep.connector.Filter;
import dev.skep.connector.Scan;
import dev.skep.connector.ScanRequest;
import dev.skep.connector.capability.RowChange;
import dev.skep.connector.capability.Statistics;
import dev.skep.connector.capability.SupportsFileName;
import dev.skep.connector.capability.SupportsStatistics;
import dev.skep.engine.error.Condition;
import dev.skep.engine.hive.TableFile;
import dev.skep.engine.vector.Batch;
import dev.skep.engine.vector.BatchStream;
import dev.skep.engine.vector.LongVector;
import dev.skep.engine.vector.Vector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table with one more column, each row's address: the number of the range of a file that was read, and the row's place
 * in that range. A later scan of the same ranges can then leave out chosen rows with no need to recognise their values.
 */
final class AddressedRows implements SupportsStatistics, SupportsFileName {
    private final HiveTable table;
    private final List<Range> ranges = new ArrayList<>();
    private final Map<Range, Integer> numbers = new HashMap<>();
    private final Map<Integer, Integer> rowCounts = new ConcurrentHashMap<>();

    record Range(TableFile file, long start, long end) {}

    /** The table must be part of the statement's snapshot. */
    AddressedRows(HiveTable table) {
        this.table = table;
    }

    @Override
    public List<Field> columns() {
        return Stream.concat(table.columns().stream(), Stream.of(ADDRESS)).toList();
    }

    @Override
    public Statistics statistics(List<Field> columns) {
        return table.statistics(
                columns.stream().filter(column -> !column.equals(ADDRESS)).toList());
    }

    @Override
    public Scan newScan(ScanRequest request) {
        List<Filter> onColumns = request.filters().stream()
                .filter(filter -> !testsAddress(filter))
                .toList();
        return table.scan(
                table.files(onColumns),
                new ScanRequest(request.columns(), onColumns, request.parallelism()),
                format -> (file, start, end, stored, wanted, filters) -> {
                    int position = wanted.indexOf(ADDRESS);
                    if (position < 0) {
                        return format.read(file, start, end, stored, wanted, filters);
                    }
                    // A filter would skip rows uncounted, so it may only rule out the whole range.
                    if (!filters.isEmpty()) {
                        try (BatchStream probe = format.read(file, start, end, stored, List.of(), filters)) {
                            if (probe.next() == null) {
                                return BatchStream.of(List.of());
                            }
                        }
                    }
                    List<Field> others = wanted.stream()
                            .filter(column -> !column.equals(ADDRESS))
                            .toList();
                    return new Addressing(
                            format.read(file, start, end, stored, others, List.of()),
                            new Range((TableFile) file, start, end),
                            position);
                },
                true);
    }

    /** The only test of an address is whether there is one. */
    private static boolean testsAddress(Filter filter) {
        if (filter instanceof Filter.AllOf all) {
            return all.filters().stream().anyMatch(AddressedRows::testsAddress);
        }
        if (filter instanceof Filter.AnyOf any) {
            return any.filters().stream().anyMatch(AddressedRows::testsAddress);
        }
        return filter.equals(new Filter.IsNotNull(ADDRESS.name())) || filter.equals(new Filter.IsNull(ADDRESS.name()));
    }

    synchronized Range range(int number) {
        return ranges.get(number);
    }

    /** The number of rows in a range, or -1 if it was not read to its end. */
    int rowCount(int number) {
        return rowCounts.getOrDefault(number, -1);
    }

    private synchronized int number(Range range) {
        return numbers.computeIfAbsent(range, key -> {
            ranges.add(range);
            return ranges.size() - 1;
        });
    }

    private final class Addressing implements BatchStream {
        private final BatchStream input;
        private final Range range;
        private final int number;
        private final int position;
        private int rows;

        Addressing(BatchStream input, Range range, int position) {
            this.input = input;
            this.range = range;
            this.position = position;
            number = number(range);
        }

        @Override
        public @Nullable Batch next() {
            Batch batch = input.next();
            if (batch == null) {
                rowCounts.put(number, rows);
                return null;
            }
            if (rows + batch.size() < 0) {
                throw Condition.LIMIT_EXCEEDED.error(
                        range.file.location()
                                + " has more than 2^31 rows in one split, and cannot be changed in place. Use INSERT OVERWRITE.");
            }
            long[] addresses = new long[batch.size()];
            for (int i = 0; i < addresses.length; i++) {
                addresses[i] = RowChange.address(number, rows++);
            }
            List<Vector> columns = new ArrayList<>(batch.columns());
            columns.add(position, new LongVector(DataType.BIGINT, addresses.length, addresses, null));
            return new Batch(columns, batch.size());
        }

        @Override
        public void close() {
            input.close();
        }
    }
}
