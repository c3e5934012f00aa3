package dev.skep.engine.optimizer;

import dev.skep.engine.expression.Expression;
import dev.skep.engine.expression.Expression.ColumnRef;
import dev.skep.engine.expression.Expressions;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.plan.Plan.JoinType;
import dev.skep.engine.plan.Plans;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Takes the terms that refer to outer columns out of a subquery, where testing them above it gives the same rows. */
record RisingFilters(Set<ColumnRef> outer, ColumnIds ids) {
    /** The plan has its old columns and those that the terms need. */
    record Lifted(Plan plan, List<Expression> terms) {}

    Optional<Lifted> lift(Plan node) {
        if (!Decorrelate.refersTo(node, outer)) {
            return Optional.of(new Lifted(node, List.of()));
        } else if (node instanceof Plan.Where where) {
            return lift(where.input()).map(below -> split(below.plan, below.terms, where.condition()));
        } else if (node instanceof Plan.Join join) {
            return liftThrough(join);
        } else if (node instanceof Plan.Aggregate aggregate) {
            return aggregate.keys().isEmpty() ? Optional.empty() : liftThrough(aggregate);
        } else if (node instanceof Plan.Project project && !Decorrelate.usesItself(project, outer)) {
            return lift(project.input()).map(below -> {
                Set<ColumnRef> used = Expressions.referencedColumns(below.terms);
                List<ColumnRef> passed = below.plan.output().stream()
                        .filter(column ->
                                used.contains(column) && !project.output().contains(column))
                        .toList();
                return new Lifted(
                        new Plan.Project(
                                below.plan,
                                Terms.concat(project.expressions(), passed),
                                Terms.concat(project.output(), passed)),
                        below.terms);
            });
        }
        return Optional.empty();
    }

    /** Each equality's inner operand becomes a key, so that an outer row meets just the group of its own rows. */
    Optional<Lifted> liftThrough(Plan.Aggregate node) {
        Lifted below =
                Decorrelate.usesItself(node, outer) ? null : lift(node.input()).orElse(null);
        if (below == null) {
            return Optional.empty();
        }
        Set<ColumnRef> inner = Set.copyOf(below.plan.output());
        List<Expression> keys = new ArrayList<>();
        List<ColumnRef> keyColumns = new ArrayList<>();
        List<Expression> terms = new ArrayList<>();
        for (Expression term : below.terms) {
            List<Expression> operands = new ArrayList<>(term.children());
            if (!Terms.uses(term, inner)) {
                terms.add(term);
                continue;
            }
            int side = Terms.isEquality(term) && Terms.uses(operands.get(0), inner) ? 0 : 1;
            if (!Terms.isEquality(term)
                    || Terms.uses(operands.get(side), outer)
                    || Terms.uses(operands.get(1 - side), inner)) {
                return Optional.empty();
            }
            ColumnRef key = ids.named("key", operands.get(side).type());
            keys.add(operands.set(side, key));
            keyColumns.add(key);
            terms.add(term.withChildren(operands));
        }
        Plan grouped = new Plan.Aggregate(
                below.plan, Terms.concat(keys, node.keys()), node.calls(), Terms.concat(keyColumns, node.output()));
        return Optional.of(new Lifted(grouped, terms));
    }

    private Optional<Lifted> liftThrough(Plan.Join join) {
        if (join.type() == JoinType.INNER) {
            return lift(join.left())
                    .flatMap(left -> lift(join.right())
                            .map(right -> split(
                                    new Plan.Join(left.plan, right.plan, JoinType.INNER, Terms.TRUE),
                                    Terms.concat(left.terms, right.terms),
                                    join.condition())));
        }
        if (join.type() == JoinType.RIGHT
                || join.type() == JoinType.FULL
                || Decorrelate.usesItself(join, outer)
                || Decorrelate.refersTo(join.right(), outer)) {
            return Optional.empty();
        }
        return lift(join.left())
                .map(left -> new Lifted(Plans.withInputs(join, List.of(left.plan, join.right())), left.terms));
    }

    private Lifted split(Plan plan, List<Expression> risen, Expression condition) {
        Map<Boolean, List<Expression>> rises =
                Terms.of(condition).stream().collect(Collectors.partitioningBy(term -> Terms.uses(term, outer)));
        return new Lifted(
                Terms.filter(plan, rises.getOrDefault(false, List.of())),
                Terms.concat(risen, rises.getOrDefault(true, List.of())));
    }
}
