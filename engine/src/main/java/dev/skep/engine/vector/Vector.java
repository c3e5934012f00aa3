package dev.skep.engine.vector;

import dev.skep.connector.ColumnView;
import dev.skep.connector.DataType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The values of one column. Arrays behind it may be longer than {@link #size}. */
public abstract sealed class Vector implements ColumnView permits FlatVector, ConstantVector, DictionaryVector {
    private final DataType type;
    private final int size;

    Vector(DataType type, int size) {
        this.type = type;
        this.size = size;
    }

    @Override
    public final DataType type() {
        return type;
    }

    public final int size() {
        return size;
    }

    /** The flat vector in which the values lie; with {@link #baseRow} it reads any vector without copying. */
    public abstract FlatVector base();

    /** Where in {@link #base} the value of a row that is not NULL lies. */
    public abstract int baseRow(int row);

    /** The same values, one slot for each row. */
    public abstract FlatVector flatten();

    /** The given rows, in the given order. Constants and dictionaries stay what they are. */
    public abstract Vector take(int[] rows, int count);

    /** The same memory under another type of the same layout. Children keep their types. */
    public abstract Vector withType(DataType type);

    /** Roughly how many bytes a copy of these rows would take. */
    public abstract long estimatedBytes();

    @Override
    public long getLong(int row) {
        return base().asLongs().values()[baseRow(row)];
    }

    @Override
    public double getDouble(int row) {
        return base().asDoubles().values()[baseRow(row)];
    }

    @Override
    public final @Nullable Object getObject(int row) {
        return isNull(row) ? null : base().box(baseRow(row));
    }

    /** Flattens if need be; so do its siblings. */
    public final LongVector asLongs() {
        return (LongVector) flatten();
    }

    public final DoubleVector asDoubles() {
        return (DoubleVector) flatten();
    }

    public final WideDecimalVector asWideDecimals() {
        return (WideDecimalVector) flatten();
    }

    public final BytesVector asBytes() {
        return (BytesVector) flatten();
    }

    public final ArrayVector asArrays() {
        return (ArrayVector) flatten();
    }

    public final MapVector asMaps() {
        return (MapVector) flatten();
    }

    public final StructVector asStructs() {
        return (StructVector) flatten();
    }

    /** A vector of Java values, each of the class that the type's kind names. */
    public static FlatVector of(DataType type, List<? extends @Nullable Object> values) {
        VectorBuilder builder = VectorBuilder.of(type);
        for (Object value : values) {
            builder.appendObject(value);
        }
        return builder.build();
    }
}
