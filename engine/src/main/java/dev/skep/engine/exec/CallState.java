package dev.skep.engine.exec;

import static dev.skep.connector.DataType.INT;

import dev.skep.engine.expression.Expression;
import dev.skep.engine.expression.Expression.ColumnRef;
import dev.skep.engine.expression.Projection;
import dev.skep.engine.expression.RowSelector;
import dev.skep.engine.function.Accumulator;
import dev.skep.engine.plan.Plan.AggregateCall;
import dev.skep.engine.vector.Batch;
import dev.skep.engine.vector.BatchStream;
import dev.skep.engine.vector.GroupTable;
import dev.skep.engine.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One aggregate call's state for a task's groups, behind its FILTER and its DISTINCT. */
final class CallState {
    private final Projection arguments;
    private final @Nullable RowSelector filter;
    /** For DISTINCT: each group's number with each of its rows of arguments. */
    private final @Nullable GroupTable seen;

    private final Accumulator accumulator;

    CallState(AggregateCall call, List<ColumnRef> layout) {
        arguments = new Projection(call.arguments(), layout);
        filter = call.filter() == null ? null : new RowSelector(call.filter(), layout);
        seen = call.distinct()
                ? new GroupTable(
                        Stream.concat(Stream.of(INT), call.arguments().stream().map(Expression::type))
                                .toList())
                : null;
        accumulator = call.function().accumulators().get();
    }

    Accumulator accumulator() {
        return accumulator;
    }

    long retainedBytes() {
        return accumulator.retainedBytes() + (seen == null ? 0 : seen.retainedBytes());
    }

    void add(Batch batch, int[] groups) {
        if (filter == null) {
            accumulate(arguments.evaluate(batch), groups);
            return;
        }
        int count = filter.select(batch);
        if (count > 0) {
            accumulate(arguments.evaluate(batch.take(filter.rows(), count)), take(groups, filter.rows(), count));
        }
    }

    /** {@code groupOf} gives this task's number for each of the other's groups, or {@link GroupTable#ABSENT}. */
    void merge(CallState other, int[] groupOf, Execution execution) {
        BatchStream contents = other.contents(groupOf.length, execution);
        for (Batch batch = contents.next(); batch != null; batch = contents.next()) {
            int[] rows = new int[batch.size()];
            int[] groups = new int[batch.size()];
            int count = 0;
            for (int row = 0; row < batch.size(); row++) {
                rows[count] = row;
                groups[count] = groupOf[(int) batch.column(0).getLong(row)];
                count += groups[count] == GroupTable.ABSENT ? 0 : 1;
            }
            Batch values = new Batch(batch.columns().subList(1, batch.columnCount()), batch.size()).take(rows, count);
            if (seen == null) {
                accumulator.merge(values.columns(), groups, count);
            } else {
                accumulate(values, groups);
            }
        }
    }

    /** Rows of a group's number and then its state, or for DISTINCT one of its rows of arguments. */
    private BatchStream contents(int groupCount, Execution execution) {
        if (seen != null) {
            return Streams.inChunks(seen.size(), execution, new Batch(seen.keys(), seen.size())::slice);
        }
        return Streams.inChunks(
                groupCount,
                execution,
                (first, count) -> new Batch(
                        numbered(
                                IntStream.range(first, first + count).toArray(),
                                count,
                                accumulator.states(first, count)),
                        count));
    }

    private void accumulate(Batch values, int[] groups) {
        if (seen == null) {
            accumulator.add(values.columns(), groups, values.size());
            return;
        }
        int[] rows = new int[values.size()];
        int count = seen.addNew(numbered(groups, values.size(), values.columns()), values.size(), rows);
        accumulator.add(values.take(rows, count).columns(), take(groups, rows, count), count);
    }

    private static List<Vector> numbered(int[] groups, int size, List<Vector> columns) {
        List<Vector> all = new ArrayList<>(columns);
        all.add(0, GroupTable.asVector(groups, size));
        return all;
    }

    private static int[] take(int[] groups, int[] rows, int count) {
        int[] taken = new int[count];
        Arrays.setAll(taken, i -> groups[rows[i]]);
        return taken;
    }
}
