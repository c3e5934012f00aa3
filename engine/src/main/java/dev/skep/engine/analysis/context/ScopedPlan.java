package dev.skep.engine.analysis.context;

import dev.skep.engine.error.Condition;
import dev.skep.engine.expression.Expression.ColumnRef;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.sql.Name;
import java.util.List;

/** A plan, and the names by which a query may refer to its columns. The plan may have more columns than those. */
public record ScopedPlan(Plan plan, Scope scope) {
    public static ScopedPlan of(List<String> qualifier, Plan plan) {
        return new ScopedPlan(plan, Scope.of(qualifier, plan.output()));
    }

    /** Under an alias; {@code names} is empty if the columns keep theirs. */
    public ScopedPlan renamed(Analysis analysis, List<String> qualifier, List<String> names) {
        List<ColumnRef> columns = scope.visible();
        if (names.isEmpty()) {
            return new ScopedPlan(plan, Scope.of(qualifier, columns));
        }
        if (names.size() != columns.size()) {
            throw Condition.ASSIGNMENT_ARITY_MISMATCH.error(Name.quote(String.join(".", qualifier)) + " names "
                    + names.size() + " columns, but its query has " + columns.size() + ".");
        }
        return of(qualifier, analysis.project(plan, columns, names));
    }
}
