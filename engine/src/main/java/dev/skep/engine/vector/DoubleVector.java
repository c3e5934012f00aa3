package dev.skep.engine.vector;

import dev.skep.connector.DataType;
import org.jspecify.annotations.Nullable;

/** DOUBLE values, and FLOAT values widened exactly. */
public final class DoubleVector extends FlatVector {
    private final double[] values;

    public DoubleVector(DataType type, int size, double[] values, boolean @Nullable [] nulls) {
        super(type, size, nulls);
        this.values = values;
    }

    public double[] values() {
        return values;
    }

    @Override
    public double getDouble(int row) {
        return values[row];
    }

    @Override
    public DoubleVector take(int[] rows, int count) {
        return new DoubleVector(type(), count, Gather.doubles(values, rows, count), Gather.nulls(nulls(), rows, count));
    }

    @Override
    public long estimatedBytes() {
        return (long) Double.BYTES * size();
    }

    @Override
    FlatVector with(DataType type, boolean @Nullable [] nulls) {
        return new DoubleVector(type, size(), values, nulls);
    }

    @Override
    Object box(int row) {
        if (type().kind() == DataType.Kind.FLOAT) {
            return (float) values[row];
        }
        return values[row];
    }
}
