package dev.skep.engine.optimizer;

import dev.skep.engine.expression.Expression;
import dev.skep.engine.expression.Expressions;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.plan.Plans;
import java.util.ArrayList;
import java.util.List;

/** Moves each term of a filter as near to the source as it can go, and merges the filters that meet. */
final class PushFilters {
    private PushFilters() {}

    static Plan apply(Plan plan) {
        return push(plan, List.of());
    }

    /** The terms are deterministic. They keep their order, since one may guard the next. */
    private static Plan push(Plan plan, List<Expression> terms) {
        if (plan instanceof Plan.Where where) {
            List<Expression> all = new ArrayList<>(Expressions.conjuncts(where.condition()));
            all.addAll(terms);
            List<Expression> movable =
                    all.stream().takeWhile(Expressions::isDeterministic).toList();
            return filter(push(where.input(), movable), all.subList(movable.size(), all.size()));
        }
        if (terms.isEmpty() || !Plans.expressions(plan).stream().allMatch(Expressions::isDeterministic)) {
            return filter(Plans.mapInputs(plan, PushFilters::apply), terms);
        } else if (plan instanceof Plan.Project project) {
            return pushThrough(project, new Substitution(project.output(), project.expressions()), terms);
        } else if (plan instanceof Plan.Aggregate aggregate && !aggregate.keys().isEmpty()) {
            return pushThrough(aggregate, new Substitution(aggregate.output(), aggregate.keys()), terms);
        } else if (plan instanceof Plan.Sort || plan instanceof Plan.Repartition) {
            return Plans.mapInputs(plan, input -> push(input, terms));
        } else if (plan instanceof Plan.Union union) {
            return Plans.mapInputs(
                    union,
                    input -> push(
                            input,
                            terms.stream()
                                    .map(new Substitution(union.output(), input.output())::apply)
                                    .toList()));
        }
        return filter(Plans.mapInputs(plan, PushFilters::apply), terms);
    }

    private static Plan pushThrough(Plan.Unary node, Substitution inline, List<Expression> terms) {
        List<Expression> below = new ArrayList<>();
        List<Expression> above = new ArrayList<>();
        for (Expression term : terms) {
            if (inline.canApply(term)) {
                below.add(inline.apply(term));
            } else {
                above.add(term);
            }
        }
        return filter(Plans.withInputs(node, List.of(push(node.input(), below))), above);
    }

    private static Plan filter(Plan plan, List<Expression> terms) {
        return terms.isEmpty() ? plan : new Plan.Where(plan, Expressions.allOf(terms));
    }
}
