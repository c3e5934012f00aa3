package dev.skep.engine.optimizer;

import dev.skep.engine.expression.Expression;
import dev.skep.engine.expression.Expression.Literal;
import dev.skep.engine.expression.Expressions;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.plan.Plans;
import java.util.List;
import java.util.Objects;

/** Replaces what can give no row, such as a filter that is never true, so that nothing below it is read. */
final class PropagateEmpty implements Rule {

    @Override
    public Plan apply(Plan plan) {
        return Plans.rewrite(plan, node -> {
            if (node instanceof Plan.Union union) {
                List<Plan> inputs =
                        union.inputs().stream().filter(input -> !isEmpty(input)).toList();
                return inputs.isEmpty() ? empty(node) : new Plan.Union(inputs, union.output());
            }
            return givesNoRow(node) ? empty(node) : node;
        });
    }

    private static boolean givesNoRow(Plan node) {
        if (node instanceof Plan.Where where
                && Expressions.conjuncts(where.condition()).stream().anyMatch(PropagateEmpty::isNeverTrue)) {
            return true;
        }
        if (node instanceof Plan.Limit limit && limit.count() == 0) {
            return true;
        }
        if (node instanceof Plan.Join join) {
            return switch (join.type()) {
                case INNER, SEMI -> isEmpty(join.left()) || isEmpty(join.right());
                case LEFT, ANTI, SINGLE, MARK -> isEmpty(join.left());
                case RIGHT -> isEmpty(join.right());
                case FULL -> isEmpty(join.left()) && isEmpty(join.right());
            };
        }
        boolean alwaysOneRow =
                node instanceof Plan.Aggregate aggregate && aggregate.keys().isEmpty();
        return node instanceof Plan.Unary unary && isEmpty(unary.input()) && !alwaysOneRow;
    }

    private static boolean isNeverTrue(Expression term) {
        return term instanceof Literal literal && !Objects.equals(literal.value(), true);
    }

    private static boolean isEmpty(Plan plan) {
        return plan instanceof Plan.Rows rows && rows.batches().isEmpty();
    }

    private static Plan empty(Plan like) {
        return new Plan.Rows(like.output(), List.of());
    }
}
