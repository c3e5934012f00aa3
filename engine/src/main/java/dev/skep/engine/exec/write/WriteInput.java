package dev.skep.engine.exec.write;

import dev.skep.connector.DataType;
import dev.skep.engine.exec.Execution;
import dev.skep.engine.exec.PhysicalPlan;
import dev.skep.engine.exec.PhysicalPlan.Slice;
import dev.skep.engine.exec.exchange.GroupedRows;
import dev.skep.engine.exec.exchange.Splitting;
import dev.skep.engine.hive.BucketScheme;
import dev.skep.engine.vector.Batch;
import dev.skep.engine.vector.BatchStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Brings a query's rows into the groups that a batch write asks for.
 *
 * @param shaped whether the query chose its own tasks, by a hint or DISTRIBUTE BY, which are then kept
 */
public record WriteInput(
        PhysicalPlan query,
        List<DataType> types,
        @Nullable BucketScheme buckets,
        boolean shaped,
        Splitting splitting,
        GroupedRows.KeyCheck check) {

    public List<Slice> start(List<Integer> groupingColumns, Execution execution) {
        List<Slice> slices = query.start(execution);
        if (groupingColumns.isEmpty() && buckets == null) {
            return slices;
        }
        if (shaped) {
            return slices.stream()
                    .<Slice>map(slice -> () -> groupWithinTask(slice, groupingColumns, execution))
                    .toList();
        }
        WriteGroups rows = new WriteGroups(types, groupingColumns, buckets, execution.memory());
        execution.onClose(rows::close);
        rows.addAll(slices, check, execution);
        return rows.balancedSlices(splitting, execution);
    }

    private BatchStream groupWithinTask(Slice slice, List<Integer> groupingColumns, Execution execution) {
        WriteGroups rows = new WriteGroups(types, groupingColumns, buckets, execution.memory());
        execution.onClose(rows::close);
        rows.addAll(List.of(slice), check, execution);
        BatchStream grouped = rows.wholeSlice(execution).open();
        return new BatchStream() {
            @Override
            public @Nullable Batch next() {
                return grouped.next();
            }

            @Override
            public void close() {
                rows.close();
            }
        };
    }
}
