package dev.skep.engine.expression;

import dev.skep.engine.vector.Batch;
import dev.skep.engine.vector.Vector;
import java.util.ArrayList;
import java.util.List;

/** An expression that is evaluated for only some rows, on a batch of just the columns that it reads. */
final class Branch {
    private final Evaluator evaluator;
    private final int[] positions;

    Branch(Evaluator evaluator, int[] positions) {
        this.evaluator = evaluator;
        this.positions = positions;
    }

    /** The result has one row for each that is selected, of which there is at least one. */
    Vector evaluate(Batch batch, Selection selection) {
        List<Vector> columns = new ArrayList<>(positions.length);
        for (int position : positions) {
            Vector column = batch.column(position);
            columns.add(selection.count == batch.size() ? column : column.take(selection.rows, selection.count));
        }
        return evaluator.evaluate(new Batch(columns, selection.count));
    }
}
