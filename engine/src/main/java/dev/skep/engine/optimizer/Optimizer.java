package dev.skep.engine.optimizer;

import dev.skep.engine.plan.Plan;
import java.util.ArrayList;
import java.util.List;

/** Runs one list of rules, once and in order. A rule stands again wherever those before it give it new work. */
public final class Optimizer {
    private record Step(Rule rule, boolean onlyWithJoins) {}

    private static final List<Step> STEPS = List.of(
            // A subquery is a join here. Filters go down first, so that it runs only for the outer rows that are left,
            // and the three rules before that bring their terms into a form that can go down.
            withJoins(new FoldConstants()),
            withJoins(new UnwrapCasts()),
            withJoins(new FactorOr()),
            withJoins(new PushFilters()),
            withJoins(new Decorrelate()),
            always(new PruneColumns()),
            // After PruneColumns, which adds projections, and whose dropped columns cannot prevent a merge.
            always(new MergeProjects()),
            // Before PushFilters, which can move a common term but not the OR around it.
            always(new FactorOr()),
            always(new PushFilters()),
            // After PushFilters, which puts a projection's constants into the terms that pass through it.
            always(new FoldConstants()),
            // After FoldConstants, since it needs a literal beside the cast.
            always(new UnwrapCasts()),
            // Once each filter lies on its scan, and compares plain columns with literals.
            always(new HintScans()),
            // After FoldConstants, which finds the filters that are never true.
            always(new PropagateEmpty()),
            always(new DropSorts()),
            // A projection between two joins would cut the tree that OrderJoins reorders.
            withJoins(new PruneColumns()),
            withJoins(new MergeProjects()),
            // After the filters have found their places, since its estimates depend on them.
            withJoins(new OrderJoins()),
            // The rules above leave columns that only a moved filter, a dropped sort or an earlier join needed.
            always(new PruneColumns()),
            always(new PushLimits()),
            // Last, since PruneColumns and PushLimits leave projections stacked.
            always(new MergeProjects()));

    private Optimizer() {}

    /** The result has the same output columns, ids included. */
    public static Plan optimize(Plan analyzed) {
        Plan plan = analyzed;
        for (Rule rule : rulesFor(analyzed)) {
            plan = rule.apply(plan);
        }
        return plan;
    }

    /** Optimizes the plan again, and names each rule that changes it, in order. Only this method compares plans. */
    public static List<String> firedRules(Plan analyzed) {
        List<String> fired = new ArrayList<>();
        Plan plan = analyzed;
        for (Rule rule : rulesFor(analyzed)) {
            Plan rewritten = rule.apply(plan);
            if (!rewritten.equals(plan)) {
                fired.add(rule.getClass().getSimpleName());
            }
            plan = rewritten;
        }
        return fired;
    }

    private static List<Rule> rulesFor(Plan plan) {
        boolean joins = hasJoin(plan);
        List<Rule> rules = new ArrayList<>();
        for (Step step : STEPS) {
            if (joins || !step.onlyWithJoins()) {
                rules.add(step.rule());
            }
        }
        return rules;
    }

    private static boolean hasJoin(Plan plan) {
        return plan instanceof Plan.Join || plan.inputs().stream().anyMatch(Optimizer::hasJoin);
    }

    private static Step always(Rule rule) {
        return new Step(rule, false);
    }

    /** A plan without a join or a subquery skips the step, so that a small INSERT is planned quickly. */
    private static Step withJoins(Rule rule) {
        return new Step(rule, true);
    }
}
