package dev.skep.engine.vector;

import dev.skep.connector.DataType;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Builds a {@link LongVector}. */
public final class LongBuilder extends VectorBuilder {
    private long[] values = {};

    public LongBuilder(DataType type) {
        super(type);
    }

    public void appendLong(long value) {
        reserve(1);
        values[size++] = value;
    }

    @Override
    public long retainedBytes() {
        return (long) Long.BYTES * values.length;
    }

    @Override
    boolean copySlots(FlatVector source, int from, int count) {
        System.arraycopy(source.asLongs().values(), from, values, size, count);
        return true;
    }

    @Override
    void grow(int capacity) {
        values = Arrays.copyOf(values, capacity);
    }

    @Override
    void appendFiller() {
        appendLong(0);
    }

    @Override
    void appendUnboxed(Object value) {
        appendLong(LongValues.encode(type, value));
    }

    @Override
    void appendSlot(FlatVector source, int row) {
        appendLong(((LongVector) source).getLong(row));
    }

    @Override
    FlatVector view(boolean @Nullable [] nulls) {
        return new LongVector(type, size, values, nulls);
    }
}
