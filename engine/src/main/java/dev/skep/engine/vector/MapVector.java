package dev.skep.engine.vector;

import dev.skep.connector.DataType;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Maps, each the same range of a vector of keys and a vector of values, as in an {@link ArrayVector}. */
public final class MapVector extends FlatVector {
    private final Vector keys;
    private final Vector values;
    private final int[] starts;
    private final int[] lengths;

    public MapVector(
            DataType type,
            int size,
            Vector keys,
            Vector values,
            int[] starts,
            int[] lengths,
            boolean @Nullable [] nulls) {
        super(type, size, nulls);
        this.keys = keys;
        this.values = values;
        this.starts = starts;
        this.lengths = lengths;
    }

    public Vector keys() {
        return keys;
    }

    public Vector values() {
        return values;
    }

    public int[] starts() {
        return starts;
    }

    public int[] lengths() {
        return lengths;
    }

    @Override
    public MapVector take(int[] rows, int count) {
        return new MapVector(
                type(),
                count,
                keys,
                values,
                Gather.ints(starts, rows, count),
                Gather.ints(lengths, rows, count),
                Gather.nulls(nulls(), rows, count));
    }

    @Override
    public long estimatedBytes() {
        return 2L * Integer.BYTES * size() + partOf(keys, lengths) + partOf(values, lengths);
    }

    @Override
    FlatVector with(DataType type, boolean @Nullable [] nulls) {
        return new MapVector(type, size(), keys, values, starts, lengths, nulls);
    }

    @Override
    Object box(int row) {
        Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
        for (int i = starts[row]; i < starts[row] + lengths[row]; i++) {
            entries.put(keys.getObject(i), values.getObject(i));
        }
        return entries;
    }
}
