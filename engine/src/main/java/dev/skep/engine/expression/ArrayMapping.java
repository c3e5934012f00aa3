package dev.skep.engine.expression;

import dev.skep.connector.DataType;
import dev.skep.engine.vector.ArrayVector;
import dev.skep.engine.vector.Batch;
import dev.skep.engine.vector.LongVector;
import dev.skep.engine.vector.Vector;
import java.util.List;

/** transform and filter, whose lambda takes each element and its index. */
final class ArrayMapping implements Evaluator {
    private final DataType type;
    private final Evaluator array;
    private final LambdaBody body;
    private final boolean filters;
    private final Elements elements = new Elements();
    private long[] indexes = {};

    ArrayMapping(DataType type, Evaluator array, LambdaBody body, boolean filters) {
        this.type = type;
        this.array = array;
        this.body = body;
        this.filters = filters;
    }

    @Override
    public Vector evaluate(Batch batch) {
        ArrayVector arrays = array.evaluate(batch).asArrays();
        elements.list(arrays, batch.size());
        Vector results =
                body.evaluate(List.of(elements.values(arrays), indexes()), batch, elements.rows, elements.count);
        if (filters) {
            keepWhere(results.asLongs(), batch.size());
        }
        return elements.regroup(type, filters ? elements.values(arrays) : results.flatten(), arrays, batch.size());
    }

    private Vector indexes() {
        if (indexes.length < elements.count) {
            indexes = new long[elements.count];
        }
        for (int i = 0; i < elements.count; i++) {
            indexes[i] = (long) i - elements.starts[elements.rows[i]];
        }
        return new LongVector(DataType.INT, elements.count, indexes, null);
    }

    private void keepWhere(LongVector wanted, int size) {
        int kept = 0;
        for (int row = 0; row < size; row++) {
            int start = elements.starts[row];
            elements.starts[row] = kept;
            for (int i = start; i < start + elements.lengths[row]; i++) {
                if (!wanted.isNull(i) && wanted.values()[i] != 0) {
                    elements.slots[kept++] = elements.slots[i];
                }
            }
            elements.lengths[row] = kept - elements.starts[row];
        }
        elements.count = kept;
    }
}
