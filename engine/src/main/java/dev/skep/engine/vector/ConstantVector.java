package dev.skep.engine.vector;

import dev.skep.connector.DataType;
import java.util.Collections;
import org.jspecify.annotations.Nullable;

/** One value, or NULL, for every row. */
public final class ConstantVector extends Vector {
    private final FlatVector value;

    /** Repeats the first row of {@code value}. */
    public ConstantVector(FlatVector value, int size) {
        super(value.type(), size);
        this.value = value;
    }

    public static ConstantVector of(DataType type, @Nullable Object value, int size) {
        return new ConstantVector(Vector.of(type, Collections.singletonList(value)), size);
    }

    public ConstantVector withSize(int size) {
        return new ConstantVector(value, size);
    }

    @Override
    public boolean isNull(int row) {
        return value.isNull(0);
    }

    @Override
    public FlatVector base() {
        return value;
    }

    @Override
    public int baseRow(int row) {
        return 0;
    }

    @Override
    public FlatVector flatten() {
        return value.take(new int[size()], size());
    }

    @Override
    public ConstantVector take(int[] rows, int count) {
        return withSize(count);
    }

    @Override
    public ConstantVector withType(DataType type) {
        return new ConstantVector(value.withType(type), size());
    }

    @Override
    public long estimatedBytes() {
        return value.estimatedBytes() / value.size() * size();
    }
}
