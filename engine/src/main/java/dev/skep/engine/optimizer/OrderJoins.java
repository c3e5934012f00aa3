package dev.skep.engine.optimizer;

import dev.skep.engine.plan.Plan;

/** Reorders each tree of inner joins by its estimated rows, and picks build sides. */
final class OrderJoins implements Rule {
    @Override
    public Plan apply(Plan plan) {
        return new JoinOrder().order(plan);
    }
}
