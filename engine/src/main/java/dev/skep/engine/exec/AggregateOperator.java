package dev.skep.engine.exec;

import dev.skep.engine.expression.ExpressionPrinter;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.plan.Plan.AggregateCall;
import java.util.List;

/**
 * Hash aggregation. Each task aggregates its share of the input; their states are then merged, in parallel by the
 * hash of the keys when there are many. Shares are runs of slices, merged in order, so that results repeat.
 */
record AggregateOperator(PhysicalPlan input, Plan.Aggregate node) implements PhysicalPlan {
    private static final int FEWEST_GROUPS_PER_TASK = 1 << 15;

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
    public List<Slice> start(Execution execution) {
        List<Slice> shares = Streams.coalesce(input.start(execution), execution.threads());
        List<GroupStates> partials = execution.runTasks(shares.size(), task -> {
            GroupStates states = new GroupStates(node, execution);
            Streams.drain(shares.get(task), states::add);
            return states;
        });
        List<GroupStates> merged = partials.size() == 1 ? partials : merge(partials, execution);
        return merged.stream().<Slice>map(states -> states::results).toList();
    }

    private List<GroupStates> merge(List<GroupStates> partials, Execution execution) {
        long groups = partials.stream().mapToLong(GroupStates::size).sum();
        int tasks = (int) Math.max(1, Math.min(execution.threads(), groups / FEWEST_GROUPS_PER_TASK));
        List<GroupStates> merged = execution.runTasks(tasks, task -> {
            GroupStates states = new GroupStates(node, execution);
            partials.forEach(partial -> states.merge(partial, task, tasks));
            return states;
        });
        partials.forEach(GroupStates::release);
        return merged;
    }

    private static String describe(AggregateCall call) {
        return call.function().name() + "(" + (call.distinct() ? "DISTINCT " : "")
                + ExpressionPrinter.print(call.arguments()) + ")"
                + (call.filter() == null ? "" : " FILTER " + ExpressionPrinter.print(call.filter()));
    }
}
