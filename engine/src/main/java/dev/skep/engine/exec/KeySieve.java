package dev.skep.engine.exec;

import dev.skep.engine.expression.Expression.ColumnRef;
import dev.skep.engine.vector.Batch;
import dev.skep.engine.vector.Gatherer;
import dev.skep.engine.vector.LongVector;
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
        this.filters = filters.stream().filter(KeyFilter::knowsValues).toList();
        positions = this.filters.stream()
                .mapToInt(filter -> layout.indexOf(filter.column()))
                .toArray();
        resting = new int[positions.length];
        gatherer = new Gatherer(layout.size());
    }

    @Override
    public Batch apply(Batch batch) {
        int count = batch.size();
        if (rows.length < count) {
            rows = new int[count];
        }
        for (int i = 0; i < positions.length && count > 0; i++) {
            if (resting[i] > 0) {
                resting[i]--;
                continue;
            }
            LongVector keys = batch.column(positions[i]).asLongs();
            int kept = count == batch.size()
                    ? filters.get(i).select(keys, count, rows)
                    : filters.get(i).retain(keys, rows, count);
            resting[i] = kept > count / 2 ? BATCHES_OF_REST : 0;
            count = kept;
        }
        return count > batch.size() / 2 ? batch : gatherer.take(batch, rows, count);
    }
}
