package dev.skep.engine.vector;

import dev.skep.connector.DataType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Decimals of 19 to 38 digits: unscaled values in two's complement, split into two longs. */
public final class WideDecimalVector extends FlatVector {
    private final long[] high;
    private final long[] low;

    public WideDecimalVector(DataType type, int size, long[] high, long[] low, boolean @Nullable [] nulls) {
        super(type, size, nulls);
        this.high = high;
        this.low = low;
    }

    public long[] high() {
        return high;
    }

    public long[] low() {
        return low;
    }

    public static BigInteger toBigInteger(long high, long low) {
        if (high == low >> 63) {
            return BigInteger.valueOf(low);
        }
        return new BigInteger(ByteBuffer.allocate(16).putLong(high).putLong(low).array());
    }

    /** Whether the low halves alone hold the first slots' values. */
    public boolean fitsLongs(int count) {
        long lost = 0;
        for (int row = 0; row < count; row++) {
            lost |= high[row] + (low[row] >>> 63);
        }
        return lost == 0;
    }

    @Override
    public WideDecimalVector take(int[] rows, int count) {
        return new WideDecimalVector(
                type(),
                count,
                Gather.longs(high, rows, count),
                Gather.longs(low, rows, count),
                Gather.nulls(nulls(), rows, count));
    }

    @Override
    public long estimatedBytes() {
        return 2L * Long.BYTES * size();
    }

    @Override
    FlatVector with(DataType type, boolean @Nullable [] nulls) {
        return new WideDecimalVector(type, size(), high, low, nulls);
    }

    @Override
    Object box(int row) {
        return new BigDecimal(toBigInteger(high[row], low[row]), ((DataType.DecimalType) type()).scale());
    }
}
