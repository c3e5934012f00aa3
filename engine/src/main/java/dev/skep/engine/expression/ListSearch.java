package dev.skep.engine.expression;

import dev.skep.engine.vector.Batch;
import dev.skep.engine.vector.Ordering;
import dev.skep.engine.vector.Vector;
import java.util.List;

/** IN with items that differ between rows. */
final class ListSearch implements Evaluator {
    private final Evaluator value;
    private final List<Branch> items;
    private final Selection open = new Selection();
    private final Truths result = new Truths();

    ListSearch(Evaluator value, List<Branch> items) {
        this.value = value;
        this.items = items;
    }

    @Override
    public Vector evaluate(Batch batch) {
        Vector values = value.evaluate(batch);
        open.clear(batch.size());
        result.fill(batch.size(), false);
        for (int row = 0; row < batch.size(); row++) {
            if (values.isNull(row)) {
                result.setNull(row);
            } else {
                open.rows[open.count++] = row;
            }
        }
        for (int i = 0; i < items.size() && open.count > 0; i++) {
            Vector item = items.get(i).evaluate(batch, open);
            int stillOpen = 0;
            for (int at = 0; at < open.count; at++) {
                int row = open.rows[at];
                if (item.isNull(at)) {
                    result.setNull(row);
                } else if (Ordering.compare(values, row, item, at) == 0) {
                    result.set(row, true);
                    continue;
                }
                open.rows[stillOpen++] = row;
            }
            open.count = stillOpen;
        }
        return result.build(batch.size());
    }
}
