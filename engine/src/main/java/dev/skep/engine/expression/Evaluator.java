package dev.skep.engine.expression;

import dev.skep.engine.expression.Expression.ColumnRef;
import dev.skep.engine.vector.Batch;
import dev.skep.engine.vector.FlatVector;
import dev.skep.engine.vector.Vector;
import java.util.List;

/** Computes an expression for batches. One thread uses it, and a result is valid until the next call. */
public interface Evaluator {
    /** The batch has at least one row. */
    Vector evaluate(Batch batch);

    /** {@code inputLayout} names the columns of the batches, in their order. */
    static Evaluator compile(Expression expression, List<ColumnRef> inputLayout) {
        return new Compiler(inputLayout, new Portions()).compile(expression);
    }

    /** The value of an expression that refers to no column, as a vector of one row. */
    static FlatVector constant(Expression expression) {
        return compile(expression, List.of()).evaluate(new Batch(List.of(), 1)).flatten();
    }
}
