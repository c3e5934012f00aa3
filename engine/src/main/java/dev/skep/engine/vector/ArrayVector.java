package dev.skep.engine.vector;

import dev.skep.connector.DataType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Arrays, each a range of one vector of elements. Ranges lie in any order; even a NULL's is within the vector. */
public final class ArrayVector extends FlatVector {
    private final Vector elements;
    private final int[] starts;
    private final int[] lengths;

    public ArrayVector(
            DataType type, int size, Vector elements, int[] starts, int[] lengths, boolean @Nullable [] nulls) {
        super(type, size, nulls);
        this.elements = elements;
        this.starts = starts;
        this.lengths = lengths;
    }

    public Vector elements() {
        return elements;
    }

    public int[] starts() {
        return starts;
    }

    public int[] lengths() {
        return lengths;
    }

    @Override
    public ArrayVector take(int[] rows, int count) {
        return new ArrayVector(
                type(),
                count,
                elements,
                Gather.ints(starts, rows, count),
                Gather.ints(lengths, rows, count),
                Gather.nulls(nulls(), rows, count));
    }

    @Override
    public long estimatedBytes() {
        return 2L * Integer.BYTES * size() + partOf(elements, lengths);
    }

    @Override
    FlatVector with(DataType type, boolean @Nullable [] nulls) {
        return new ArrayVector(type, size(), elements, starts, lengths, nulls);
    }

    @Override
    Object box(int row) {
        List<@Nullable Object> values = new ArrayList<>(lengths[row]);
        for (int i = 0; i < lengths[row]; i++) {
            values.add(elements.getObject(starts[row] + i));
        }
        return values;
    }
}
