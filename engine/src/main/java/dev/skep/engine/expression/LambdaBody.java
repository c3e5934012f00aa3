package dev.skep.engine.expression;

import dev.skep.connector.DataType;
import dev.skep.engine.vector.Batch;
import dev.skep.engine.vector.Vector;
import dev.skep.engine.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.List;

/** The body of a lambda, which is evaluated for many calls at once. */
final class LambdaBody {
    private final DataType type;
    private final Evaluator evaluator;
    private final int[] captured;

    /** The evaluator reads the lambda's parameters, and then the {@code captured} columns of the enclosing batch. */
    LambdaBody(DataType type, Evaluator evaluator, int[] captured) {
        this.type = type;
        this.evaluator = evaluator;
        this.captured = captured;
    }

    /** Call {@code i} is made for row {@code rows[i]} of the batch. The result is valid until the next evaluation. */
    Vector evaluate(List<Vector> parameters, Batch batch, int[] rows, int count) {
        if (count == 0) {
            return VectorBuilder.of(type).build();
        }
        List<Vector> columns = new ArrayList<>(parameters);
        for (int position : captured) {
            columns.add(batch.column(position).take(rows, count));
        }
        return evaluator.evaluate(new Batch(columns, count));
    }
}
