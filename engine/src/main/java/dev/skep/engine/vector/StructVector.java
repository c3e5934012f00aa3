package dev.skep.engine.vector;

import dev.skep.connector.DataType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Structs, as one vector for each field. Where a struct is NULL its fields hold anything, NULL or not. */
public final class StructVector extends FlatVector {
    private final List<Vector> fields;

    public StructVector(DataType type, int size, List<Vector> fields, boolean @Nullable [] nulls) {
        super(type, size, nulls);
        this.fields = fields;
    }

    public List<Vector> fields() {
        return fields;
    }

    @Override
    public StructVector take(int[] rows, int count) {
        List<Vector> taken =
                fields.stream().map(field -> field.take(rows, count)).toList();
        return new StructVector(type(), count, taken, Gather.nulls(nulls(), rows, count));
    }

    @Override
    public long estimatedBytes() {
        return size() + fields.stream().mapToLong(Vector::estimatedBytes).sum();
    }

    @Override
    FlatVector with(DataType type, boolean @Nullable [] nulls) {
        return new StructVector(type, size(), fields, nulls);
    }

    @Override
    Object box(int row) {
        List<@Nullable Object> values = new ArrayList<>(fields.size());
        for (Vector field : fields) {
            values.add(field.getObject(row));
        }
        return values;
    }
}
