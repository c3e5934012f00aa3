package dev.skep.engine.exec;

import static java.util.Objects.requireNonNull;

import dev.skep.connector.ColumnView;
import dev.skep.connector.DataType;
import dev.skep.connector.Filter;
import dev.skep.connector.RowBatch;
import dev.skep.engine.expression.Expression;
import dev.skep.engine.expression.Expression.ColumnRef;
import dev.skep.engine.vector.FlatVector;
import dev.skep.engine.vector.LongValues;
import dev.skep.engine.vector.LongVector;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The values of an integer or date column that a join's build side has. A probe row with another can be dropped. */
public final class KeyFilter {
    /** A bit for each value between the bounds is kept up to this many, which the processor's cache still holds. */
    private static final long MOST_BITS = 1 << 24;

    private static final int MOST_BITS_PER_ROW = 1 << 16;

    private final ColumnRef column;
    private final long least;
    private final long greatest;

    /** Bit 0 is never set, and stands for all values out of bounds. Absent if only the bounds are known. */
    private final long @Nullable [] bits;

    private KeyFilter(ColumnRef column, long least, long greatest, long @Nullable [] bits) {
        this.column = column;
        this.least = least;
        this.greatest = greatest;
        this.bits = bits;
    }

    /** There is none for other types, nor for keys that are all NULL. */
    public static Optional<KeyFilter> of(ColumnRef column, FlatVector keys) {
        if (!column.type().kind().isIntegral() && column.type().kind() != DataType.Kind.DATE) {
            return Optional.empty();
        }
        long[] values = keys.asLongs().values();
        long least = Long.MAX_VALUE;
        long greatest = Long.MIN_VALUE;
        for (int row = 0; row < keys.size(); row++) {
            if (!keys.isNull(row)) {
                least = Math.min(least, values[row]);
                greatest = Math.max(greatest, values[row]);
            }
        }
        if (least > greatest) {
            return Optional.empty();
        }
        boolean dense =
                Long.compareUnsigned(greatest - least, Math.min(MOST_BITS, (long) MOST_BITS_PER_ROW * keys.size())) < 0;
        long[] bits = dense ? new long[(int) ((greatest - least + 1) >>> 6) + 1] : null;
        for (int row = 0; bits != null && row < keys.size(); row++) {
            if (!keys.isNull(row)) {
                long bit = values[row] - least + 1;
                bits[(int) (bit >>> 6)] |= 1L << bit;
            }
        }
        return Optional.of(new KeyFilter(column, least, greatest, bits));
    }

    public ColumnRef column() {
        return column;
    }

    /** This filter on the input of a node that computes its output so, if the column is one that it passes on. */
    public Optional<KeyFilter> below(List<ColumnRef> output, List<Expression> expressions) {
        int position = output.indexOf(column);
        return position >= 0 && position < expressions.size() && expressions.get(position) instanceof ColumnRef source
                ? Optional.of(new KeyFilter(source, least, greatest, bits))
                : Optional.empty();
    }

    /** The bounds, and a test for the values of partitions. */
    List<Filter> forConnector() {
        return List.of(
                new Filter.Comparison(
                        column.name(), Filter.Operator.GREATER_OR_EQUAL, LongValues.decode(column.type(), least)),
                new Filter.Comparison(
                        column.name(), Filter.Operator.LESS_OR_EQUAL, LongValues.decode(column.type(), greatest)),
                new Filter.Computed(List.of(column.name()), this::matchingRows));
    }

    private BitSet matchingRows(RowBatch batch) {
        BitSet matching = new BitSet();
        ColumnView keys = batch.column(0);
        for (int row = 0; row < batch.size(); row++) {
            if (!keys.isNull(row) && keys.getLong(row) >= least && keys.getLong(row) <= greatest) {
                long bit = keys.getLong(row) - least + 1;
                matching.set(row, bits == null || (bits[(int) (bit >>> 6)] & (1L << bit)) != 0);
            }
        }
        return matching;
    }

    /** Whether it knows more than the bounds, which the connector has used already. */
    boolean knowsValues() {
        return bits != null;
    }

    /** Lists the rows that may match, and returns their number. */
    int select(LongVector keys, int size, int[] rowsOut) {
        long[] present = requireNonNull(bits);
        long[] values = keys.values();
        long first = least;
        long span = greatest - least;
        int kept = 0;
        for (int row = 0; row < size; row++) {
            rowsOut[kept] = row;
            kept += bitOf(present, values[row] - first, span);
        }
        return kept;
    }

    /** As {@link #select}, among the rows that are listed already. */
    int retain(LongVector keys, int[] rows, int count) {
        long[] present = requireNonNull(bits);
        long[] values = keys.values();
        int kept = 0;
        for (int i = 0; i < count; i++) {
            int row = rows[i];
            rows[kept] = row;
            kept += bitOf(present, values[row] - least, greatest - least);
        }
        return kept;
    }

    private static int bitOf(long[] present, long offset, long span) {
        long bit = (offset + 1) & ~((offset | (span - offset)) >> 63);
        return (int) (present[(int) (bit >>> 6)] >>> bit) & 1;
    }
}
