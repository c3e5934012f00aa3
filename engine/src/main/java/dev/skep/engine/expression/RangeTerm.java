package dev.skep.engine.expression;

import dev.skep.engine.expression.Expression.ColumnRef;
import dev.skep.engine.expression.Expression.Literal;
import dev.skep.engine.vector.Batch;
import dev.skep.engine.vector.Layout;
import dev.skep.engine.vector.LongValues;
import dev.skep.engine.vector.LongVector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The commonest term of a filter, a column of longs against a constant, which narrows a selection in one pass. */
record RangeTerm(int column, long least, long greatest) {
    /** Null unless the term is of that kind. */
    static @Nullable RangeTerm of(Expression term, List<ColumnRef> layout) {
        if (!(term instanceof Expression.Call call
                && call.children().size() == 2
                && call.children().get(0) instanceof ColumnRef column
                && call.children().get(1) instanceof Literal literal
                && literal.value() != null
                && literal.type().equals(column.type())
                && Layout.of(column.type()) == Layout.LONG)) {
            return null;
        }
        int position = layout.indexOf(column);
        long bound = LongValues.encode(column.type(), literal.value());
        return switch (call.function().name()) {
            case "=" -> new RangeTerm(position, bound, bound);
            case "<=" -> new RangeTerm(position, Long.MIN_VALUE, bound);
            case ">=" -> new RangeTerm(position, bound, Long.MAX_VALUE);
            case "<" -> bound == Long.MIN_VALUE ? null : new RangeTerm(position, Long.MIN_VALUE, bound - 1);
            case ">" -> bound == Long.MAX_VALUE ? null : new RangeTerm(position, bound + 1, Long.MAX_VALUE);
            default -> null;
        };
    }

    /** Both terms as one, if they are about one column and some value passes both. */
    @Nullable
    RangeTerm and(RangeTerm other) {
        long from = Math.max(least, other.least);
        long to = Math.min(greatest, other.greatest);
        return column == other.column && from <= to ? new RangeTerm(column, from, to) : null;
    }

    /** Returns false, having done nothing, unless the column is flat and has no NULL. */
    boolean narrow(Batch batch, Selection kept) {
        if (!(batch.column(column) instanceof LongVector vector) || vector.nulls() != null) {
            return false;
        }
        kept.count = kept.count == batch.size()
                ? select(vector.values(), kept.count, kept.rows)
                : retain(vector.values(), kept.rows, kept.count);
        return true;
    }

    /** Reading no list is twice as fast, since no load has to wait for the stores to it. */
    private int select(long[] values, int size, int[] rowsOut) {
        long from = least;
        long width = greatest - least;
        int count = 0;
        for (int row = 0; row < size; row++) {
            rowsOut[count] = row;
            count += within(values[row] - from, width);
        }
        return count;
    }

    private int retain(long[] values, int[] rows, int size) {
        long from = least;
        long width = greatest - least;
        int count = 0;
        for (int at = 0; at < size; at++) {
            int row = rows[at];
            rows[count] = row;
            count += within(values[row] - from, width);
        }
        return count;
    }

    /** One less the borrow of the unsigned {@code width - offset}, since a branch would be mispredicted. */
    private static int within(long offset, long width) {
        return 1 - (int) (((~width & offset) | (~(width ^ offset) & (width - offset))) >>> 63);
    }
}
