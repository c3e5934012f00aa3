package dev.skep.engine.optimizer;

import dev.skep.engine.plan.Plan;

/** Runs each rule at a fixed place, where the rules before it have made its work possible. */
public final class Optimizer {
    private Optimizer() {}

    /** The result has the same output columns, ids included. */
    public static Plan optimize(Plan analyzed) {
        Plan plan = MergeProjects.apply(PruneColumns.apply(analyzed));
        plan = FoldConstants.apply(PushFilters.apply(plan));
        plan = HintScans.apply(UnwrapCasts.apply(plan));
        plan = DropSorts.apply(PropagateEmpty.apply(plan));
        return MergeProjects.apply(PushLimits.apply(PruneColumns.apply(plan)));
    }
}
