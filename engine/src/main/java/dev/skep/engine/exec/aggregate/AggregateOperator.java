package dev.skep.engine.exec.aggregate;

import dev.skep.engine.exec.Attempts;
import dev.skep.engine.exec.Execution;
import dev.skep.engine.exec.KeyFilter;
import dev.skep.engine.exec.PhysicalPlan;
import dev.skep.engine.exec.Streams;
import dev.skep.engine.exec.exchange.Buckets;
import dev.skep.engine.expression.ExpressionPrinter;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.vector.BatchStream;
import java.util.List;

/**
 * Hash aggregation without DISTINCT, which {@link DistinctAggregates} takes out. Each task aggregates its share of the
 * input. Few groups are then merged at once; many are merged in parallel, a bucket at a time, as they are read. Shares
 * are runs of slices, merged in order, so that results repeat.
 */
public record AggregateOperator(PhysicalPlan input, Plan.Aggregate node) implements PhysicalPlan {
    private static final int BUCKETS = 64;
    private static final int BUCKETS_PER_SPLIT = 16;
    private static final int MOST_GROUPS_MERGED_AT_ONCE = 1 << 16;

    @Override
    public List<PhysicalPlan> inputs() {
        return List.of(input);
    }

    @Override
    public String describe() {
        return "HashAggregate keys [" + ExpressionPrinter.print(node.keys()) + "], functions "
                + node.calls().stream().map(AggregateOperator::describe).toList();
    }

    @Override
    public PhysicalPlan within(KeyFilter filter) {
        return new AggregateOperator(
                filter.below(node.output(), node.keys()).map(input::within).orElse(input), node);
    }

    @Override
    public List<Slice> start(Execution execution) {
        return Streams.bounded(aggregate(execution));
    }

    private List<Slice> aggregate(Execution execution) {
        Buckets buckets = new Buckets(GroupStates.stateTypes(node), BUCKETS, execution);
        List<Aggregator> tasks;
        try (Execution stage = execution.newStage()) {
            List<Slice> shares = Streams.coalesce(input.start(stage), execution.threads());
            int mostKept = shares.size() < 2 ? Integer.MAX_VALUE : 1 + MOST_GROUPS_MERGED_AT_ONCE / shares.size();
            tasks = stage.runTasks(
                    shares.size(),
                    task -> Attempts.run(
                            stage,
                            attempt -> new Aggregator(node, buckets, task, 0, execution)
                                    .read(shares.get(task), mostKept)));
        }
        if (tasks.stream().anyMatch(Aggregator::hasSpilled)) {
            tasks.stream().filter(task -> !task.hasSpilled()).forEach(Aggregator::finishInBuckets);
            return Streams.coalesce(merged(buckets, 1, execution), execution.threads());
        }
        tasks.stream().skip(1).forEach(task -> tasks.get(0).absorb(task));
        GroupStates groups =
                tasks.isEmpty() ? new GroupStates(node) : tasks.get(0).groups();
        return List.of(() -> groups.results(execution));
    }

    private List<Slice> merged(Buckets buckets, int depth, Execution execution) {
        return buckets.slices().stream()
                .<Slice>map(bucket -> () -> Streams.staged(execution, stage -> merge(bucket, depth, stage)))
                .toList();
    }

    private BatchStream merge(Slice bucket, int depth, Execution stage) {
        Buckets smaller = new Buckets(GroupStates.stateTypes(node), BUCKETS_PER_SPLIT, stage);
        Aggregator merger = new Aggregator(node, smaller, 0, depth, stage).read(bucket, Integer.MAX_VALUE);
        return merger.hasSpilled()
                ? Streams.concat(merged(smaller, depth + 1, stage))
                : merger.groups().results(stage);
    }

    private static String describe(Plan.AggregateCall call) {
        return call.function().name() + "(" + ExpressionPrinter.print(call.arguments()) + ")"
                + (call.filter() == null ? "" : " FILTER " + ExpressionPrinter.print(call.filter()));
    }
}
