package dev.skep.engine.optimizer;

import dev.skep.engine.expression.Expressions;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.plan.Plans;

/** Drops a sort whose order is lost in another sort, or in an aggregate that gives the same in any order. */
final class DropSorts implements Rule {

    @Override
    public Plan apply(Plan plan) {
        return Plans.rewrite(
                plan,
                node -> ignoresOrder(node) && isDeterministic(node)
                        ? Plans.mapInputs(node, DropSorts::unsorted)
                        : node);
    }

    private static boolean ignoresOrder(Plan node) {
        return (node instanceof Plan.Sort sort && sort.global())
                || (node instanceof Plan.Aggregate aggregate
                        && aggregate.calls().stream().allMatch(DropSorts::ignoresOrder));
    }

    private static boolean ignoresOrder(Plan.AggregateCall call) {
        return switch (call.function().name()) {
            case "count", "min", "max" -> true;
            case "sum", "avg" -> !call.function().type().kind().isFloating();
            default -> false;
        };
    }

    private static Plan unsorted(Plan plan) {
        if (plan instanceof Plan.Sort sort) {
            return unsorted(sort.input());
        }
        boolean keepsOrder = plan instanceof Plan.Project || plan instanceof Plan.Where;
        return keepsOrder && isDeterministic(plan) ? Plans.mapInputs(plan, DropSorts::unsorted) : plan;
    }

    private static boolean isDeterministic(Plan node) {
        return Plans.expressions(node).stream().allMatch(Expressions::isDeterministic);
    }
}
