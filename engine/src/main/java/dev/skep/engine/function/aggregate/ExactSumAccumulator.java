package dev.skep.engine.function.aggregate;

import static dev.skep.connector.DataType.BIGINT;

import dev.skep.connector.DataType;
import dev.skep.connector.DataType.DecimalType;
import dev.skep.engine.error.Condition;
import dev.skep.engine.error.SkepException;
import dev.skep.engine.function.Accumulator;
import dev.skep.engine.function.value.Int128;
import dev.skep.engine.function.value.Integers;
import dev.skep.engine.function.value.ValueText;
import dev.skep.engine.vector.FlatVector;
import dev.skep.engine.vector.LongVector;
import dev.skep.engine.vector.Vector;
import dev.skep.engine.vector.VectorBuilder;
import dev.skep.engine.vector.WideDecimalVector;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.List;

/** The sum or the mean of integers, decimals or intervals, in 128 bits, so that the order of rows does not matter. */
final class ExactSumAccumulator implements Accumulator {
    private static final DataType SUM_TYPE = new DecimalType(DecimalType.MAX_PRECISION, 0);

    private final int inputScale;
    private final DataType type;
    private final boolean mean;
    private final boolean nullOnOverflow;
    private final Int128 number = new Int128();
    private long[] highs = {};
    private long[] lows = {};

    /** Negative once a sum has overflowed its 128 bits. */
    private long[] counts = {};

    ExactSumAccumulator(DataType input, DataType type, boolean mean, boolean nullOnOverflow) {
        inputScale = input instanceof DecimalType decimal ? decimal.scale() : 0;
        this.type = type;
        this.mean = mean;
        this.nullOnOverflow = nullOnOverflow;
    }

    @Override
    public void ensureGroups(int groupCount) {
        if (counts.length < groupCount) {
            counts = Arrays.copyOf(counts, Math.max(groupCount, 2 * counts.length));
            highs = Arrays.copyOf(highs, counts.length);
            lows = Arrays.copyOf(lows, counts.length);
        }
    }

    @Override
    public void add(List<Vector> arguments, int[] groups, int size) {
        FlatVector input = arguments.get(0).flatten();
        boolean[] nulls = input.nulls();
        if (input instanceof WideDecimalVector wide) {
            long[] moreHighs = wide.high();
            long[] moreLows = wide.low();
            for (int row = 0; row < size; row++) {
                if (nulls == null || !nulls[row]) {
                    addWide(groups[row], moreHighs[row], moreLows[row], 1);
                }
            }
            return;
        }
        long[] values = input.asLongs().values();
        for (int row = 0; row < size; row++) {
            if (nulls == null || !nulls[row]) {
                int group = groups[row];
                highs[group] += (values[row] >> 63) + Int128.carry(lows[group], values[row]);
                lows[group] += values[row];
                counts[group]++;
            }
        }
    }

    @Override
    public List<DataType> stateTypes() {
        return List.of(SUM_TYPE, BIGINT);
    }

    @Override
    public List<Vector> states(int firstGroup, int count) {
        int end = firstGroup + count;
        return List.of(
                new WideDecimalVector(
                        SUM_TYPE,
                        count,
                        Arrays.copyOfRange(highs, firstGroup, end),
                        Arrays.copyOfRange(lows, firstGroup, end),
                        null),
                new LongVector(BIGINT, count, Arrays.copyOfRange(counts, firstGroup, end), null));
    }

    @Override
    public void merge(List<Vector> states, int[] groups, int size) {
        WideDecimalVector sums = states.get(0).asWideDecimals();
        for (int row = 0; row < size; row++) {
            addWide(
                    groups[row],
                    sums.high()[row],
                    sums.low()[row],
                    states.get(1).getLong(row));
        }
    }

    @Override
    public Vector results(int firstGroup, int count) {
        VectorBuilder out = VectorBuilder.of(type);
        for (int group = firstGroup; group < firstGroup + count; group++) {
            if (counts[group] == 0) {
                out.appendNull();
            } else if (counts[group] > 0 && loadResult(group)) {
                number.appendTo(out);
            } else if (nullOnOverflow) {
                out.appendNull();
            } else {
                throw overflow();
            }
        }
        return out.build();
    }

    @Override
    public long retainedBytes() {
        return 3L * Long.BYTES * counts.length;
    }

    private void addWide(int group, long high, long low, long count) {
        long before = highs[group];
        long after = before + high + Int128.carry(lows[group], low);
        highs[group] = after;
        lows[group] += low;
        counts[group] = (counts[group] + count)
                | ((((before ^ after) & (high ^ after)) | counts[group] | count) & Long.MIN_VALUE);
    }

    private boolean loadResult(int group) {
        DecimalType exact = (DecimalType) (type instanceof DecimalType ? type : SUM_TYPE);
        number.set(highs[group], lows[group]);
        if (!(type instanceof DecimalType)
                && (number.high() != number.low() >> 63
                        || Integers.wrap(number.low(), Integers.spareBits(type)) != number.low())) {
            return false;
        }
        if (mean && number.rescale(exact.scale() - inputScale)) {
            number.divide(counts[group]);
        } else if (mean
                && !number.load(
                        number.set(highs[group], lows[group])
                                .toBigDecimal(inputScale)
                                .divide(BigDecimal.valueOf(counts[group]), exact.scale(), RoundingMode.HALF_UP),
                        exact)) {
            return false;
        }
        return number.fits(exact.precision());
    }

    private SkepException overflow() {
        return Condition.ARITHMETIC_OVERFLOW.error(
                "A " + (mean ? "mean" : "sum") + " overflows the type " + ValueText.quoted(type) + ".");
    }
}
