package dev.skep.engine.exec;

import dev.skep.engine.expression.Expression.ColumnRef;
import dev.skep.engine.vector.Batch;
import dev.skep.engine.vector.Gatherer;
import java.util.List;
import java.util.function.UnaryOperator;

/** Applies the filters of the joins above to one reader's batches, for as long as each drops enough to pay. */
final class KeySieve implements UnaryOperator<Batch> {
    /** A filter that keeps most of one batch is left out for so many. */
    private static final int BATCHES_OF_REST = 16;

    private final List<KeyFilter> filters;
    private final int[] positions;
    private final int[] resting;
    private final Gatherer gatherer;
    private int[] rows = {};

    KeySieve(List<KeyFilter> filters, List<ColumnRef> layout) {
        this.filters = filters;
        positions = filters.stream()
                .mapToInt(filter -> layout.indexOf(filter.column()))
                .toArray();
        resting = new int[filters.size()];
        gatherer = new Gatherer(layout.size());
    }

    @Override
    public Batch apply(Batch batch) {
        int count = batch.size();
        boolean listed = false;
        for (int i = 0; i < positions.length && count > 0; i++) {
            if (resting[i] > 0) {
                resting[i]--;
                continue;
            }
            if (!listed) {
                listAll(count);
                listed = true;
            }
            int kept = filters.get(i).retain(batch.column(positions[i]).asLongs(), rows, count);
            resting[i] = kept > count / 2 ? BATCHES_OF_REST : 0;
            count = kept;
        }
        return count > batch.size() / 2 ? batch : gatherer.take(batch, rows, count);
    }

    private void listAll(int size) {
        if (rows.length < size) {
            rows = new int[size];
        }
        for (int row = 0; row < size; row++) {
            rows[row] = row;
        }
    }
}
