package dev.skep.engine.vector;

import dev.skep.connector.DataType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Builds a {@link WideDecimalVector}. */
public final class WideDecimalBuilder extends VectorBuilder {
    private long[] highs = {};
    private long[] lows = {};

    public WideDecimalBuilder(DataType type) {
        super(type);
    }

    public void appendUnscaled(long high, long low) {
        reserve(1);
        highs[size] = high;
        lows[size++] = low;
    }

    @Override
    public long retainedBytes() {
        return 2L * Long.BYTES * lows.length;
    }

    @Override
    boolean copySlots(FlatVector source, int from, int count) {
        System.arraycopy(source.asWideDecimals().high(), from, highs, size, count);
        System.arraycopy(source.asWideDecimals().low(), from, lows, size, count);
        return true;
    }

    @Override
    void grow(int capacity) {
        highs = Arrays.copyOf(highs, capacity);
        lows = Arrays.copyOf(lows, capacity);
    }

    @Override
    void appendFiller() {
        appendUnscaled(0, 0);
    }

    @Override
    void appendUnboxed(Object value) {
        int scale = ((DataType.DecimalType) type).scale();
        BigInteger unscaled =
                ((BigDecimal) value).setScale(scale, RoundingMode.UNNECESSARY).unscaledValue();
        appendUnscaled(unscaled.shiftRight(Long.SIZE).longValue(), unscaled.longValue());
    }

    @Override
    void appendSlot(FlatVector source, int row) {
        WideDecimalVector decimals = (WideDecimalVector) source;
        appendUnscaled(decimals.high()[row], decimals.low()[row]);
    }

    @Override
    FlatVector view(boolean @Nullable [] nulls) {
        return new WideDecimalVector(type, size, highs, lows, nulls);
    }
}
