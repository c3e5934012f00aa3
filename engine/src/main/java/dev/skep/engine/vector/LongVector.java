package dev.skep.engine.vector;

import dev.skep.connector.DataType;
import org.jspecify.annotations.Nullable;

/** Booleans, integers, dates, timestamps, intervals and short decimals, as {@link LongValues} encodes them. */
public final class LongVector extends FlatVector {
    private final long[] values;

    public LongVector(DataType type, int size, long[] values, boolean @Nullable [] nulls) {
        super(type, size, nulls);
        this.values = values;
    }

    public long[] values() {
        return values;
    }

    @Override
    public long getLong(int row) {
        return values[row];
    }

    @Override
    public LongVector take(int[] rows, int count) {
        return new LongVector(type(), count, Gather.longs(values, rows, count), Gather.nulls(nulls(), rows, count));
    }

    @Override
    public long estimatedBytes() {
        return (long) Long.BYTES * size();
    }

    @Override
    FlatVector with(DataType type, boolean @Nullable [] nulls) {
        return new LongVector(type, size(), values, nulls);
    }

    @Override
    Object box(int row) {
        return LongValues.decode(type(), values[row]);
    }
}
