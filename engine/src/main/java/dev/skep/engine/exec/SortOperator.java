package dev.skep.engine.exec;

import dev.skep.engine.expression.ExpressionPrinter;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.vector.Batch;
import dev.skep.engine.vector.BatchStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A stable sort. Each task sorts its rows into runs, which are merged as they are read.
 *
 * @param limit how many of the first rows are wanted
 */
record SortOperator(PhysicalPlan input, Plan.Sort node, long limit) implements PhysicalPlan {
    @Override
    public List<PhysicalPlan> inputs() {
        return List.of(input);
    }

    @Override
    public String describe() {
        List<String> keys = node.keys().stream()
                .map(key -> ExpressionPrinter.print(key.expression())
                        + (key.descending() ? " DESC" : " ASC")
                        + (key.nullsFirst() ? " NULLS FIRST" : " NULLS LAST"))
                .toList();
        return (limit == Long.MAX_VALUE ? "Sort " : "Top " + limit + " ")
                + keys
                + (node.global() ? "" : " in each task");
    }

    @Override
    public List<Slice> start(Execution execution) {
        SortOrder order = new SortOrder(node);
        List<Slice> slices = input.start(execution);
        if (!node.global()) {
            return slices.stream()
                    .<Slice>map(slice -> () -> sortApart(slice, order, execution))
                    .toList();
        }
        List<Slice> shares = Streams.coalesce(slices, execution.threads());
        List<Slice> runs =
                execution
                        .runTasks(
                                shares.size(),
                                task -> sort(shares.get(task), order, execution).finish())
                        .stream()
                        .flatMap(List::stream)
                        .toList();
        return List.of(() -> new RunMerger(runs, order));
    }

    private RunBuilder sort(Slice slice, SortOrder order, Execution execution) {
        RunBuilder runs = new RunBuilder(order, limit, execution);
        Streams.drain(slice, runs::add);
        return runs;
    }

    /** The memory is given back as soon as the slice has been read. */
    private BatchStream sortApart(Slice slice, SortOrder order, Execution execution) {
        RunBuilder runs = sort(slice, order, execution);
        BatchStream merged = new RunMerger(runs.finish(), order);
        return new BatchStream() {
            @Override
            public @Nullable Batch next() {
                return merged.next();
            }

            @Override
            public void close() {
                merged.close();
                runs.release();
            }
        };
    }
}
