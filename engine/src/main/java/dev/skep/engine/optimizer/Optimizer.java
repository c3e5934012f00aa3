package dev.skep.engine.optimizer;

import dev.skep.engine.plan.Plan;

/** Runs each rule at a fixed place, where the rules before it have made its work possible. */
public final class Optimizer {
    private Optimizer() {}

    /** The result has the same output columns, ids included. */
    public static Plan optimize(Plan analyzed) {
        Plan plan = analyzed;
        boolean joins = hasJoin(plan);
        if (joins) {
            // Filters first, so that a subquery is run for only those outer rows that are left.
            plan = Decorrelate.apply(PushFilters.apply(FactorOr.apply(UnwrapCasts.apply(FoldConstants.apply(plan)))));
        }
        plan = MergeProjects.apply(PruneColumns.apply(plan));
        plan = FoldConstants.apply(PushFilters.apply(FactorOr.apply(plan)));
        plan = HintScans.apply(UnwrapCasts.apply(plan));
        plan = DropSorts.apply(PropagateEmpty.apply(plan));
        if (joins) {
            plan = OrderJoins.apply(MergeProjects.apply(PruneColumns.apply(plan)));
        }
        return MergeProjects.apply(PushLimits.apply(PruneColumns.apply(plan)));
    }

    private static boolean hasJoin(Plan plan) {
        return plan instanceof Plan.Join || plan.inputs().stream().anyMatch(Optimizer::hasJoin);
    }
}
