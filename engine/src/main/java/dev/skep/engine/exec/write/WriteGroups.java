package dev.skep.engine.exec.write;

import dev.skep.connector.DataType;
import dev.skep.engine.exec.Execution;
import dev.skep.engine.exec.PhysicalPlan.Slice;
import dev.skep.engine.exec.Streams;
import dev.skep.engine.exec.exchange.GroupedRows;
import dev.skep.engine.exec.exchange.GroupedRows.KeyCheck;
import dev.skep.engine.exec.exchange.Splitting;
import dev.skep.engine.exec.sort.SortOperator;
import dev.skep.engine.expression.Expression.ColumnRef;
import dev.skep.engine.hive.BucketScheme;
import dev.skep.engine.memory.MemoryBudget;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.vector.Batch;
import dev.skep.engine.vector.GroupTable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A write's rows, collected by its grouping columns and by bucket. Each bucket is sorted as it is read back. */
public final class WriteGroups implements AutoCloseable {
    private final List<DataType> types;
    private final List<Integer> groupingColumns;
    private final @Nullable BucketScheme buckets;
    private final GroupedRows rows;

    public WriteGroups(
            List<DataType> tableTypes,
            List<Integer> groupingColumns,
            @Nullable BucketScheme buckets,
            MemoryBudget memory) {
        this.groupingColumns = groupingColumns;
        this.buckets = buckets;
        types = new ArrayList<>(tableTypes);
        List<Integer> keys = new ArrayList<>(groupingColumns);
        if (buckets != null) {
            keys.add(types.size());
            types.add(DataType.INT);
        }
        rows = new GroupedRows(types, keys, memory);
    }

    /** Adds all the rows or none, and returns their number. The check hears only of the grouping columns. */
    public long addAll(List<Slice> input, KeyCheck check, Execution execution) {
        BucketScheme scheme = buckets;
        return scheme == null
                ? rows.addAll(input, check, execution)
                : rows.addAll(Streams.mapEach(input, () -> scheme::withBuckets), ignoringBuckets(check), execution);
    }

    public int runCount() {
        return rows.runCount();
    }

    /** The input of each writer task. */
    public List<Slice> balancedSlices(Splitting splitting, Execution execution) {
        return rows.balancedSlices(splitting, execution).stream()
                .map(groups -> sorted(groups, execution))
                .toList();
    }

    Slice wholeSlice(Execution execution) {
        return sorted(rows.wholeSlice(execution), execution);
    }

    @Override
    public void close() {
        rows.close();
    }

    private KeyCheck ignoringBuckets(KeyCheck check) {
        if (groupingColumns.isEmpty()) {
            return KeyCheck.NONE;
        }
        GroupTable seen =
                new GroupTable(groupingColumns.stream().map(types::get).toList());
        return (keys, groupCount) -> {
            Batch values = new Batch(keys.columns().subList(0, groupingColumns.size()), keys.size());
            synchronized (seen) {
                int known = seen.size();
                seen.assign(values.columns(), values.size(), new int[values.size()]);
                if (seen.size() > known) {
                    check.accept(new Batch(seen.keys(), seen.size()).slice(known, seen.size() - known), seen.size());
                }
            }
        };
    }

    private Slice sorted(GroupedRows.Groups groups, Execution execution) {
        if (buckets == null || buckets.sortColumns().isEmpty()) {
            return groups;
        }
        List<ColumnRef> columns = IntStream.range(0, types.size())
                .mapToObj(i -> new ColumnRef(i, "", types.get(i)))
                .toList();
        List<Plan.SortKey> keys = buckets.sortColumns().stream()
                .map(i -> new Plan.SortKey(columns.get(i), false, true))
                .toList();
        Plan.Sort sort = new Plan.Sort(new Plan.Rows(columns, List.of()), keys, false);
        return () -> Streams.concat(SortOperator.sortEach(groups.each(), sort, Long.MAX_VALUE, execution));
    }
}
