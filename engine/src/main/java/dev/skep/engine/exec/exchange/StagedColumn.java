package dev.skep.engine.exec.exchange;

import dev.skep.connector.DataType;
import dev.skep.engine.vector.DictionaryVector;
import dev.skep.engine.vector.FlatVector;
import dev.skep.engine.vector.LongBuilder;
import dev.skep.engine.vector.LongVector;
import dev.skep.engine.vector.Vector;
import dev.skep.engine.vector.VectorBuilder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One column of the rows that will make the next run: ids while its batches bring small dictionaries, else values. */
final class StagedColumn {
    private static final int MOST_EXPANSION = 6;

    private final VectorBuilder values;
    private final @Nullable SharedDictionary shared;
    private final LongBuilder ids = new LongBuilder(DataType.INT);
    private @Nullable FlatVector lastDictionary;
    private int @Nullable [] lastMapping;
    private long[] mapped = {};

    StagedColumn(DataType type, @Nullable SharedDictionary shared) {
        values = VectorBuilder.of(type);
        this.shared = shared;
    }

    /** Returns roughly the number of bytes added. */
    long append(Vector vector, int size) {
        if (shared != null && values.size() == 0) {
            if (vector instanceof DictionaryVector encoded && appendIds(encoded, size, shared)) {
                // Long values count for more, since the ids may yet have to turn into them.
                return Math.max((long) Long.BYTES * size, vector.estimatedBytes() / MOST_EXPANSION);
            }
            if (holdsIds()) {
                return turnIdsIntoValues(shared) + append(vector, size);
            }
        }
        FlatVector flat = vector.flatten();
        values.append(flat, 0, size);
        return flat.estimatedBytes();
    }

    boolean holdsIds() {
        return ids.size() > 0;
    }

    FlatVector rows() {
        return holdsIds() ? ids.build() : values.build();
    }

    void reset() {
        values.reset();
        ids.reset();
    }

    @SuppressWarnings("ReferenceEquality")
    private boolean appendIds(DictionaryVector vector, int size, SharedDictionary dictionary) {
        if (vector.base() != lastDictionary) {
            lastDictionary = vector.base();
            lastMapping = dictionary.merge(vector.base());
        }
        int[] mapping = lastMapping;
        if (mapping == null) {
            return false;
        }
        if (mapped.length < size) {
            mapped = new long[size];
        }
        int[] source = vector.ids();
        for (int row = 0; row < size; row++) {
            mapped[row] = mapping[source[row]];
        }
        ids.append(new LongVector(DataType.INT, size, mapped, vector.nulls()), 0, size);
        return true;
    }

    private long turnIdsIntoValues(SharedDictionary dictionary) {
        FlatVector staged = ids.build();
        int[] entries = new int[staged.size()];
        Arrays.setAll(entries, row -> (int) staged.getLong(row));
        FlatVector flat = new DictionaryVector(dictionary.entries(), entries.length, entries, staged.nulls()).flatten();
        values.append(flat, 0, entries.length);
        ids.reset();
        return flat.estimatedBytes();
    }
}
