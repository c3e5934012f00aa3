package dev.skep.engine.vector;

import dev.skep.connector.DataType;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Builds a {@link DoubleVector}. */
public final class DoubleBuilder extends VectorBuilder {
    private double[] values = {};

    public DoubleBuilder(DataType type) {
        super(type);
    }

    public void appendDouble(double value) {
        reserve(1);
        values[size++] = value;
    }

    @Override
    public long retainedBytes() {
        return (long) Double.BYTES * values.length;
    }

    @Override
    boolean copySlots(FlatVector source, int from, int count) {
        System.arraycopy(source.asDoubles().values(), from, values, size, count);
        return true;
    }

    @Override
    void grow(int capacity) {
        values = Arrays.copyOf(values, capacity);
    }

    @Override
    void appendFiller() {
        appendDouble(0);
    }

    @Override
    void appendUnboxed(Object value) {
        appendDouble(((Number) value).doubleValue());
    }

    @Override
    void appendSlot(FlatVector source, int row) {
        appendDouble(((DoubleVector) source).getDouble(row));
    }

    @Override
    FlatVector view(boolean @Nullable [] nulls) {
        return new DoubleVector(type, size, values, nulls);
    }
}
