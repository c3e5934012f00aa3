package dev.skep.engine.expression;

import dev.skep.engine.vector.Batch;
import dev.skep.engine.vector.LongVector;
import dev.skep.engine.vector.Vector;
import java.util.List;

/** AND or OR. A term with the deciding value, false for AND, settles its row. */
final class Connective implements Evaluator {
    private final List<Branch> terms;
    private final boolean deciding;
    private final Selection open = new Selection();
    private final Truths result = new Truths();

    Connective(List<Branch> terms, boolean deciding) {
        this.terms = terms;
        this.deciding = deciding;
    }

    @Override
    public Vector evaluate(Batch batch) {
        open.selectAll(batch.size());
        result.fill(batch.size(), !deciding);
        for (int i = 0; i < terms.size() && open.count > 0; i++) {
            settle(terms.get(i).evaluate(batch, open).asLongs());
        }
        return result.build(batch.size());
    }

    private void settle(LongVector term) {
        int stillOpen = 0;
        for (int at = 0; at < open.count; at++) {
            int row = open.rows[at];
            if (term.isNull(at)) {
                result.setNull(row);
            } else if ((term.values()[at] != 0) == deciding) {
                result.set(row, deciding);
                continue;
            }
            open.rows[stillOpen++] = row;
        }
        open.count = stillOpen;
    }
}
