package dev.skep.engine.expression;

import dev.skep.engine.vector.ArrayVector;
import dev.skep.engine.vector.Batch;
import dev.skep.engine.vector.LongVector;
import dev.skep.engine.vector.Vector;
import java.util.List;

/** exists. Round {@code n} tests element {@code n} of the arrays with no match yet, so none past a match can fail. */
final class ArraySearch implements Evaluator {
    private final Evaluator array;
    private final LambdaBody predicate;
    private final Selection open = new Selection();
    private final Selection slots = new Selection();
    private final Truths result = new Truths();

    ArraySearch(Evaluator array, LambdaBody predicate) {
        this.array = array;
        this.predicate = predicate;
    }

    @Override
    public Vector evaluate(Batch batch) {
        ArrayVector arrays = array.evaluate(batch).asArrays();
        result.fill(batch.size(), false);
        open.clear(batch.size());
        slots.clear(batch.size());
        for (int row = 0; row < batch.size(); row++) {
            if (arrays.isNull(row)) {
                result.setNull(row);
            } else if (arrays.lengths()[row] > 0) {
                open.rows[open.count++] = row;
            }
        }
        for (int index = 0; open.count > 0; index++) {
            for (int at = 0; at < open.count; at++) {
                slots.rows[at] = arrays.starts()[open.rows[at]] + index;
            }
            LongVector matches = predicate
                    .evaluate(List.of(arrays.elements().take(slots.rows, open.count)), batch, open.rows, open.count)
                    .asLongs();
            int stillOpen = 0;
            for (int at = 0; at < open.count; at++) {
                int row = open.rows[at];
                if (matches.isNull(at)) {
                    result.setNull(row);
                } else if (matches.values()[at] != 0) {
                    result.set(row, true);
                    continue;
                }
                if (index + 1 < arrays.lengths()[row]) {
                    open.rows[stillOpen++] = row;
                }
            }
            open.count = stillOpen;
        }
        return result.build(batch.size());
    }
}
