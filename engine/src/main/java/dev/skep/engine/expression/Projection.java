package dev.skep.engine.expression;

import dev.skep.engine.expression.Expression.ColumnRef;
import dev.skep.engine.vector.Batch;
import dev.skep.engine.vector.Vector;
import java.util.ArrayList;
import java.util.List;

/** Computes several expressions for batches. One thread uses it, and a result is valid until the next call. */
public final class Projection {
    private final List<Evaluator> evaluators;

    public Projection(List<? extends Expression> expressions, List<ColumnRef> inputLayout) {
        this(expressions, inputLayout, new Portions());
    }

    /** {@code portions} learns how large the results are. */
    public Projection(List<? extends Expression> expressions, List<ColumnRef> inputLayout, Portions portions) {
        evaluators = new Compiler(inputLayout, portions).compileAll(expressions);
    }

    public Batch evaluate(Batch batch) {
        List<Vector> columns = new ArrayList<>(evaluators.size());
        for (Evaluator evaluator : evaluators) {
            columns.add(evaluator.evaluate(batch));
        }
        return new Batch(columns, batch.size());
    }
}
