package dev.skep.engine.vector;

import dev.skep.connector.DataType;
import org.jspecify.annotations.Nullable;

/** A vector with one slot for each row. The slot of a NULL holds any value that is safe to read. */
public abstract sealed class FlatVector extends Vector
        permits LongVector, DoubleVector, WideDecimalVector, BytesVector, ArrayVector, MapVector, StructVector {
    private final boolean @Nullable [] nulls;

    FlatVector(DataType type, int size, boolean @Nullable [] nulls) {
        super(type, size);
        this.nulls = nulls;
    }

    /** True where a row is NULL; absent if none is. */
    public final boolean @Nullable [] nulls() {
        return nulls;
    }

    @Override
    public final boolean isNull(int row) {
        return nulls != null && nulls[row];
    }

    @Override
    public final FlatVector base() {
        return this;
    }

    @Override
    public final int baseRow(int row) {
        return row;
    }

    @Override
    public final FlatVector flatten() {
        return this;
    }

    @Override
    public final FlatVector withType(DataType type) {
        return with(type, nulls);
    }

    /** The same slots with other NULLs. */
    public final FlatVector withNulls(boolean @Nullable [] nulls) {
        return with(type(), nulls);
    }

    @Override
    public abstract FlatVector take(int[] rows, int count);

    abstract FlatVector with(DataType type, boolean @Nullable [] nulls);

    abstract Object box(int row);

    /** The bytes of those elements that these rows have, with these lengths; other rows may share the vector. */
    final long partOf(Vector elements, int[] lengths) {
        long count = 0;
        for (int row = 0; row < size(); row++) {
            count += isNull(row) ? 0 : lengths[row];
        }
        return count == 0 ? 0 : (long) ((double) elements.estimatedBytes() * count / elements.size());
    }
}
