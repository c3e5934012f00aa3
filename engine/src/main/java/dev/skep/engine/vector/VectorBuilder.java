package dev.skep.engine.vector;

import dev.skep.connector.DataType;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Copies values into a flat vector, growing as needed. */
public abstract sealed class VectorBuilder
        permits LongBuilder, DoubleBuilder, WideDecimalBuilder, BytesBuilder, RangeBuilder, StructBuilder {
    final DataType type;
    int size;
    private int capacity;
    private boolean @Nullable [] nulls;

    VectorBuilder(DataType type) {
        this.type = type;
    }

    public static VectorBuilder of(DataType type) {
        return switch (Layout.of(type)) {
            case LONG -> new LongBuilder(type);
            case DOUBLE -> new DoubleBuilder(type);
            case WIDE_DECIMAL -> new WideDecimalBuilder(type);
            case BYTES -> new BytesBuilder(type);
            case ARRAY, MAP -> new RangeBuilder(type);
            case STRUCT -> new StructBuilder(type);
        };
    }

    public final int size() {
        return size;
    }

    public final void appendNull() {
        reserve(1);
        if (nulls == null) {
            nulls = new boolean[capacity];
        }
        nulls[size] = true;
        appendFiller();
    }

    /** Takes the Java class that the type's kind names. */
    public final void appendObject(@Nullable Object value) {
        if (value == null) {
            appendNull();
        } else {
            appendUnboxed(value);
        }
    }

    /** Copies one row of a vector of the same type. */
    public final void append(Vector source, int row) {
        if (source.isNull(row)) {
            appendNull();
        } else {
            appendSlot(source.base(), source.baseRow(row));
        }
    }

    /** Copies consecutive rows of a vector of the same type. */
    public final void append(Vector source, int from, int count) {
        reserve(count);
        Vector slots = count == source.size() && Layout.childTypes(type).isEmpty() ? source.flatten() : source;
        if (slots instanceof FlatVector flat && copySlots(flat, from, count)) {
            boolean[] sourceNulls = flat.nulls();
            if (sourceNulls != null) {
                if (nulls == null) {
                    nulls = new boolean[capacity];
                }
                System.arraycopy(sourceNulls, from, nulls, size, count);
            }
            size += count;
            return;
        }
        for (int row = from; row < from + count; row++) {
            append(source, row);
        }
    }

    /** A view of the rows so far, which more appends leave as it is, unless they follow a {@link #reset}. */
    public final FlatVector build() {
        return view(nulls);
    }

    /** Forgets the rows and keeps their memory. */
    public void reset() {
        size = 0;
        nulls = null;
    }

    public abstract long retainedBytes();

    /** Makes room for so many more rows at once. */
    public final void reserve(int more) {
        if (size + more > capacity) {
            capacity = Math.max(size + more, capacity + (capacity >> 1));
            grow(capacity);
            if (nulls != null) {
                nulls = Arrays.copyOf(nulls, capacity);
            }
        }
    }

    /** Copies many slots at once, to just past {@code size}, if the layout allows that. */
    boolean copySlots(FlatVector source, int from, int count) {
        return false;
    }

    abstract void grow(int capacity);

    /** Fills the slot of a NULL. */
    abstract void appendFiller();

    abstract void appendUnboxed(Object value);

    abstract void appendSlot(FlatVector source, int row);

    abstract FlatVector view(boolean @Nullable [] nulls);
}
