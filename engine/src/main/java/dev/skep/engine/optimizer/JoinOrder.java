package dev.skep.engine.optimizer;

import dev.skep.engine.expression.Expression;
import dev.skep.engine.expression.Expression.ColumnRef;
import dev.skep.engine.expression.Expressions;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.plan.Plan.JoinType;
import dev.skep.engine.plan.Plans;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** The search behind {@link OrderJoins}, for one plan. It always joins next the pair that gives the fewest rows. */
final class JoinOrder {
    private final Estimator estimator = new Estimator();

    private record Side(Plan plan, Set<ColumnRef> columns) {
        Side(Plan plan) {
            this(plan, Set.copyOf(plan.output()));
        }
    }

    Plan order(Plan plan) {
        if (!(plan instanceof Plan.Join join)) {
            return plan.inputs().isEmpty() ? plan : Plans.mapInputs(plan, this::order);
        }
        if (!isMovable(join)) {
            return withBuildSide((Plan.Join) Plans.mapInputs(join, this::order));
        }
        List<Plan> leaves = new ArrayList<>();
        List<Expression> terms = new ArrayList<>();
        List<Plan.Join> semiJoins = new ArrayList<>();
        flatten(join, leaves, terms, semiJoins);
        List<Side> sides = new ArrayList<>(
                leaves.stream().map(leaf -> new Side(order(leaf))).toList());
        List<Plan.Join> last = new ArrayList<>();
        for (Plan.Join semi : semiJoins) {
            Plan.Join ordered = new Plan.Join(semi.left(), order(semi.right()), JoinType.SEMI, semi.condition());
            if (!attachToSide(ordered, sides)) {
                last.add(ordered);
            }
        }
        while (sides.size() > 1) {
            joinCheapestPair(sides, terms);
        }
        Plan joined = Terms.filter(sides.get(0).plan, terms);
        for (Plan.Join semi : last) {
            joined = withLeft(semi, joined);
        }
        return Terms.select(joined, join.output());
    }

    private static boolean isMovable(Plan plan) {
        return plan instanceof Plan.Join join
                && (join.type() == JoinType.INNER || join.type() == JoinType.SEMI)
                && Expressions.isDeterministic(join.condition());
    }

    private static void flatten(Plan plan, List<Plan> leaves, List<Expression> terms, List<Plan.Join> semiJoins) {
        Plan node = plan;
        while (node instanceof Plan.Project project && project.expressions().equals(project.output())) {
            node = project.input();
        }
        if (!isMovable(node)) {
            leaves.add(plan);
            return;
        }
        Plan.Join join = (Plan.Join) node;
        flatten(join.left(), leaves, terms, semiJoins);
        if (join.type() == JoinType.SEMI) {
            semiJoins.add(join);
        } else {
            flatten(join.right(), leaves, terms, semiJoins);
            terms.addAll(Terms.of(join.condition()));
        }
    }

    /** A semi join with a small subquery filters one table early; with a large one it is cheapest on the fewest rows. */
    private boolean attachToSide(Plan.Join semi, List<Side> sides) {
        Set<ColumnRef> used = Expressions.referencedColumns(semi.condition());
        semi.right().output().forEach(used::remove);
        for (int i = 0; i < sides.size(); i++) {
            Plan side = sides.get(i).plan;
            if (sides.get(i).columns.containsAll(used) && rows(semi.right()) < rows(side)) {
                sides.set(i, new Side(withLeft(semi, side)));
                return true;
            }
        }
        return false;
    }

    private void joinCheapestPair(List<Side> sides, List<Expression> terms) {
        // Terms by the two sides that they connect; one that needs three waits until two of those are joined.
        Map<List<Integer>, List<Expression>> connecting = new LinkedHashMap<>();
        for (Expression term : terms) {
            List<Integer> used = IntStream.range(0, sides.size())
                    .filter(i -> Terms.uses(term, sides.get(i).columns))
                    .boxed()
                    .toList();
            if (used.size() == 2) {
                connecting.computeIfAbsent(used, pair -> new ArrayList<>()).add(term);
            }
        }
        if (connecting.isEmpty()) {
            connecting.put(
                    IntStream.range(0, sides.size())
                            .boxed()
                            .sorted(Comparator.comparingDouble(i -> rows(sides.get(i).plan)))
                            .limit(2)
                            .sorted()
                            .toList(),
                    List.of());
        }
        Map.Entry<List<Integer>, List<Expression>> best = Collections.min(
                connecting.entrySet(), Comparator.comparingDouble(pair -> cost(sides, pair.getKey(), pair.getValue())));
        Side right = sides.remove((int) best.getKey().get(1));
        int position = best.getKey().get(0);
        terms.removeAll(best.getValue());
        sides.set(
                position,
                new Side(withBuildSide(new Plan.Join(
                        sides.get(position).plan, right.plan, JoinType.INNER, Expressions.allOf(best.getValue())))));
    }

    /** A join with no equality compares every pair, whatever it keeps. */
    private double cost(List<Side> sides, List<Integer> pair, List<Expression> terms) {
        Side left = sides.get(pair.get(0));
        List<Expression> counted = terms.stream().anyMatch(Terms::isEquality) ? terms : List.of();
        return estimator
                .of(left.plan)
                .join(estimator.of(sides.get(pair.get(1)).plan), left.columns, counted)
                .rows();
    }

    private Plan withLeft(Plan.Join join, Plan left) {
        return withBuildSide(new Plan.Join(left, join.right(), join.type(), join.condition()));
    }

    private Plan withBuildSide(Plan.Join join) {
        return new Plan.Join(
                join.left(),
                join.right(),
                join.type(),
                join.condition(),
                join.mark(),
                rows(join.left()) < rows(join.right()));
    }

    private double rows(Plan plan) {
        return estimator.of(plan).rows();
    }
}
