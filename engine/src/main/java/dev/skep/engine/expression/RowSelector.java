package dev.skep.engine.expression;

import dev.skep.engine.expression.Expression.ColumnRef;
import dev.skep.engine.vector.Batch;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the rows for which a condition is true. Each of its terms sees only the rows that those before it kept. */
public final class RowSelector {
    private final List<Branch> terms = new ArrayList<>();
    private final List<@Nullable RangeTerm> ranges = new ArrayList<>();

    /** Each term and the next as one range, as those of a BETWEEN are. */
    private final List<@Nullable RangeTerm> betweens = new ArrayList<>();

    private final Selection kept = new Selection();

    public RowSelector(Expression condition, List<ColumnRef> inputLayout) {
        this(condition, inputLayout, new Portions());
    }

    /** {@code portions} learns how large the condition's parts are. */
    public RowSelector(Expression condition, List<ColumnRef> inputLayout, Portions portions) {
        Compiler compiler = new Compiler(inputLayout, portions);
        for (Expression term : Expressions.conjuncts(condition)) {
            terms.add(compiler.branch(term));
            ranges.add(RangeTerm.of(term, inputLayout));
        }
        for (int i = 1; i < ranges.size(); i++) {
            RangeTerm first = ranges.get(i - 1);
            RangeTerm second = ranges.get(i);
            betweens.add(first == null || second == null ? null : first.and(second));
        }
        betweens.add(null);
    }

    /** Returns how many of {@link #rows} are now set. */
    public int select(Batch batch) {
        kept.selectAll(batch.size());
        for (int i = 0; i < terms.size() && kept.count > 0; i++) {
            RangeTerm between = betweens.get(i);
            if (between != null && between.narrow(batch, kept)) {
                i++;
                continue;
            }
            RangeTerm range = ranges.get(i);
            if (range != null && range.narrow(batch, kept)) {
                continue;
            }
            kept.retain(terms.get(i).evaluate(batch, kept).asLongs());
        }
        return kept.count;
    }

    public int[] rows() {
        return kept.rows;
    }

    /** The rows of a batch that pass, which may be none. */
    public Batch filter(Batch batch) {
        int count = select(batch);
        return count == batch.size() ? batch : batch.take(kept.rows, count);
    }
}
