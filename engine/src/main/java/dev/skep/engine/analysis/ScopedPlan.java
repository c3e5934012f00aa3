package dev.skep.engine.analysis;

import dev.skep.engine.plan.Plan;
import java.util.List;

/** A plan, and the names by which a query may refer to its columns. */
record ScopedPlan(Plan plan, Scope scope) {
    static ScopedPlan of(List<String> qualifier, Plan plan) {
        return new ScopedPlan(plan, Scope.of(qualifier, plan.output()));
    }
}
