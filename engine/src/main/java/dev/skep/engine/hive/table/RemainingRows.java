package dev.skep.engine.hive.table;

import static java.util.Objects.requireNonNull;

import dev.skep.connector.Field;
import dev.skep.connector.Scan;
import dev.skep.connector.ScanRequest;
import dev.skep.engine.hive.TableFile;
import dev.skep.engine.vector.Batch;
import dev.skep.engine.vector.BatchStream;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The files that hold some rows, read without those rows. */
final class RemainingRows {
    private final Map<String, List<TableFile>> files = new TreeMap<>();
    private final Map<TableFile, NavigableMap<Long, Cut>> cuts = new LinkedHashMap<>();

    private final Emptied emptied;

    /** The rows to leave out of a range of a file, which ends at {@code end}. */
    private record Cut(long end, BitSet rows, boolean all) {}

    /** How far a range of which no row remains is read. Its updated rows, if any, carry its values on. */
    enum Emptied {
        SKIPPED,
        /** For what its file's own schema shows to be lost. */
        OPENED,
        /** For what only its values show. */
        READ
    }

    RemainingRows(AddressedRows table, Map<Integer, BitSet> removed, Emptied emptied) {
        this.emptied = emptied;
        removed.forEach((number, rows) -> {
            AddressedRows.Range range = table.range(number);
            cuts.computeIfAbsent(range.file(), file -> new TreeMap<>())
                    .put(range.start(), new Cut(range.end(), rows, rows.cardinality() == table.rowCount(number)));
        });
        cuts.keySet().stream()
                .sorted(Comparator.comparing(TableFile::location))
                .forEach(file -> files.computeIfAbsent(file.partition(), key -> new ArrayList<>())
                        .add(file));
    }

    Set<TableFile> files() {
        return cuts.keySet();
    }

    Scan scan(HiveTable table, ScanRequest request) {
        return table.scan(
                files,
                request,
                format -> (file, first, last, stored, wanted, filters) -> {
                    List<Supplier<BatchStream>> parts = new ArrayList<>();
                    long covered = 0;
                    for (Map.Entry<Long, Cut> entry :
                            requireNonNull(cuts.get((TableFile) file)).entrySet()) {
                        long gap = covered;
                        long start = entry.getKey();
                        Cut cut = entry.getValue();
                        if (gap < start) {
                            parts.add(() -> format.read(file, gap, start, stored, wanted, List.of()));
                        }
                        if (!cut.all || emptied != Emptied.SKIPPED) {
                            List<Field> columns = cut.all && emptied == Emptied.OPENED ? List.of() : wanted;
                            parts.add(() -> new Without(
                                    format.read(file, start, cut.end, stored, columns, List.of()), cut.rows));
                        }
                        covered = cut.end;
                    }
                    long rest = covered;
                    if (rest < last) {
                        parts.add(() -> format.read(file, rest, last, stored, wanted, List.of()));
                    }
                    return BatchStream.concat(parts);
                },
                false);
    }

    private static final class Without implements BatchStream {
        private final BatchStream input;
        private final BitSet removed;
        private int seen;

        Without(BatchStream input, BitSet removed) {
            this.input = input;
            this.removed = removed;
        }

        @Override
        public @Nullable Batch next() {
            for (Batch batch = input.next(); batch != null; batch = input.next()) {
                int[] kept = new int[batch.size()];
                int count = 0;
                for (int row = 0; row < kept.length; row++) {
                    kept[count] = row;
                    count += removed.get(seen++) ? 0 : 1;
                }
                if (count > 0) {
                    return count == kept.length ? batch : batch.take(kept, count);
                }
            }
            return null;
        }

        @Override
        public void close() {
            input.close();
        }
    }
}
