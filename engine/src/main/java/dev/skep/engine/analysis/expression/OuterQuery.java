package dev.skep.engine.analysis.expression;

import dev.skep.engine.expression.Expression;
import dev.skep.engine.expression.Expression.ColumnRef;
import dev.skep.engine.expression.Expressions;
import java.util.List;
import java.util.Set;

/**
 * The clause that holds a subquery, whose names the subquery sees behind its own.
 *
 * @param firstInnerId columns are numbered as they are made, so those with lower ids come from outside
 * @param uses gathers the outer columns, once for each time that the subquery names one
 */
public record OuterQuery(Clause clause, int firstInnerId, List<ColumnRef> uses) {
    /** Whether the values use columns, and only ones from outside. */
    boolean owns(List<Expression> values) {
        Set<ColumnRef> columns = Expressions.referencedColumns(values);
        return !columns.isEmpty() && columns.stream().allMatch(column -> column.id() < firstInnerId);
    }
}
