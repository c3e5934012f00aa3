package dev.skep.engine.optimizer;

import dev.skep.engine.expression.Expression;
import dev.skep.engine.expression.Expression.ColumnRef;
import dev.skep.engine.expression.Expression.Literal;
import dev.skep.engine.expression.Expressions;
import dev.skep.engine.function.Accumulator;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.plan.Plan.JoinType;
import dev.skep.engine.plan.Plans;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Turns a join whose right side refers to its left into an ordinary one. Where the references are only in filters that
 * can rise to the join's condition, they do. Any other subquery is run once for all distinct outer values.
 */
final class Decorrelate implements Rule {

    @Override
    public Plan apply(Plan plan) {
        ColumnIds ids = new ColumnIds(plan);
        return Plans.rewrite(plan, node -> node instanceof Plan.Join join ? rewrite(join, ids) : node);
    }

    /** Whether an expression anywhere in the plan uses one of these columns. */
    static boolean refersTo(Plan plan, Set<ColumnRef> columns) {
        return usesItself(plan, columns) || plan.inputs().stream().anyMatch(input -> refersTo(input, columns));
    }

    static boolean usesItself(Plan node, Set<ColumnRef> columns) {
        return Plans.expressions(node).stream().anyMatch(expression -> Terms.uses(expression, columns));
    }

    /**
     * An aggregate with no keys gives a row even for no input. After an outer join to its grouped form, these are its
     * values, given the grouped form's.
     */
    static List<Expression> orValuesOfNoRows(List<Plan.AggregateCall> calls, List<ColumnRef> grouped) {
        List<Expression> values = new ArrayList<>();
        for (int i = 0; i < calls.size(); i++) {
            Accumulator untouched = calls.get(i).function().accumulators().get();
            untouched.ensureGroups(1);
            Object none = untouched.results(0, 1).getObject(0);
            ColumnRef value = grouped.get(i);
            values.add(none == null ? value : new Expression.Coalesce(List.of(value, new Literal(value.type(), none))));
        }
        return values;
    }

    private static Plan rewrite(Plan.Join join, ColumnIds ids) {
        Set<ColumnRef> outer = Set.copyOf(join.left().output());
        if (!refersTo(join.right(), outer)) {
            return join;
        }
        RisingFilters filters = new RisingFilters(outer, ids);
        boolean takesEveryRow = join.type().outputsRight() && join.condition().equals(Terms.TRUE);
        Plan plain = (takesEveryRow ? overOneRow(join.left(), join.right(), filters, ids) : Optional.<Plan>empty())
                .or(() -> filters.lift(join.right()).map(lifted -> withRight(join, lifted.plan(), lifted.terms())))
                .orElseGet(() -> {
                    OuterValues.Bound bound = new OuterValues(join.left(), join.right(), ids).bind(join.right());
                    return withRight(join, bound.plan(), bound.sameValuesAs(bound.outer()));
                });
        return Terms.select(plain, join.output());
    }

    /** For a subquery that is an aggregate with no keys, under any projections. */
    private static Optional<Plan> overOneRow(Plan left, Plan right, RisingFilters filters, ColumnIds ids) {
        if (right instanceof Plan.Project project) {
            return overOneRow(left, project.input(), filters, ids)
                    .map(joined -> extend(joined, left, project.expressions(), project.output()));
        }
        if (!(right instanceof Plan.Aggregate aggregate) || !aggregate.keys().isEmpty()) {
            return Optional.empty();
        }
        List<ColumnRef> grouped = ids.like(aggregate.output());
        return filters.liftThrough(new Plan.Aggregate(aggregate.input(), List.of(), aggregate.calls(), grouped))
                .map(lifted -> extend(
                        new Plan.Join(left, lifted.plan(), JoinType.LEFT, Expressions.allOf(lifted.terms())),
                        left,
                        orValuesOfNoRows(aggregate.calls(), grouped),
                        aggregate.output()));
    }

    private static Plan extend(Plan joined, Plan left, List<Expression> values, List<ColumnRef> columns) {
        List<Integer> added = IntStream.range(0, columns.size())
                .filter(i -> !left.output().contains(columns.get(i)))
                .boxed()
                .toList();
        return new Plan.Project(
                joined,
                Terms.concat(left.output(), added.stream().map(values::get).toList()),
                Terms.concat(left.output(), added.stream().map(columns::get).toList()));
    }

    private static Plan withRight(Plan.Join join, Plan right, List<Expression> terms) {
        Expression condition = Expressions.allOf(Terms.concat(terms, Terms.of(join.condition())));
        return new Plan.Join(join.left(), right, join.type(), condition, join.mark(), false);
    }
}
