package dev.skep.engine.analysis.query;

import dev.skep.engine.analysis.context.Scope;
import dev.skep.engine.analysis.expression.ExpressionResolver;
import dev.skep.engine.expression.Expression;
import dev.skep.engine.sql.Expr;

/** The columns that the items of an INSERT's own VALUES or select list go to, which give DEFAULT and ? their meaning. */
public interface Assignments {
    Assignments NONE = new Assignments() {};

    /** Whether the item depends on the column that it goes to, so that {@link #assign} must resolve it. */
    default boolean decides(int position, Expr item, Scope scope) {
        return false;
    }

    /** Resolves an item and fits it to its column. */
    default Expression assign(int position, Expr item, ExpressionResolver resolver) {
        return resolver.resolve(item);
    }

    /** Throws unless there are that many columns. */
    default void checkCount(int count) {}
}
