package dev.skep.engine.vector;

import dev.skep.connector.DataType;
import org.jspecify.annotations.Nullable;

/**
 * Rows that point into a dictionary of values. Unlike other vectors a dictionary's memory is never reused, so work
 * done once for its entries holds for as long as batches bring the same dictionary object.
 *
 * <p>A dictionary has at least one entry. It may repeat a value and hold entries that no row uses. Only
 * {@link #nulls} says which rows are NULL, and their ids are valid too.
 */
public final class DictionaryVector extends Vector {
    private static final int SAMPLED_FROM = 1024;
    private static final int SAMPLING_STEP = 31;
    private final FlatVector dictionary;
    private final int[] ids;
    private final boolean @Nullable [] nulls;

    public DictionaryVector(FlatVector dictionary, int size, int[] ids, boolean @Nullable [] nulls) {
        super(dictionary.type(), size);
        this.dictionary = dictionary;
        this.ids = ids;
        this.nulls = nulls;
    }

    public int[] ids() {
        return ids;
    }

    public boolean @Nullable [] nulls() {
        return nulls;
    }

    /** The same ids into other entries; a row whose new entry is NULL becomes NULL. */
    public DictionaryVector withDictionary(FlatVector entries) {
        boolean[] merged = Gather.nulls(entries.nulls(), ids, size());
        if (merged != null && nulls != null) {
            for (int row = 0; row < size(); row++) {
                merged[row] |= nulls[row];
            }
        }
        return new DictionaryVector(entries, size(), ids, merged == null ? nulls : merged);
    }

    @Override
    public boolean isNull(int row) {
        return nulls != null && nulls[row];
    }

    /** The dictionary. */
    @Override
    public FlatVector base() {
        return dictionary;
    }

    @Override
    public int baseRow(int row) {
        return ids[row];
    }

    @Override
    public FlatVector flatten() {
        return dictionary.take(ids, size()).withNulls(nulls);
    }

    @Override
    public DictionaryVector take(int[] rows, int count) {
        return new DictionaryVector(dictionary, count, Gather.ints(ids, rows, count), Gather.nulls(nulls, rows, count));
    }

    @Override
    public DictionaryVector withType(DataType type) {
        return type.equals(type()) ? this : new DictionaryVector(dictionary.withType(type), size(), ids, nulls);
    }

    @Override
    public long estimatedBytes() {
        if (!(dictionary instanceof BytesVector strings)) {
            return dictionary.estimatedBytes() / dictionary.size() * size();
        }
        long bytes = 2L * Integer.BYTES * size();
        int[] lengths = strings.lengths();
        // A sample, by a step that few patterns share.
        int step = size() < SAMPLED_FROM ? 1 : SAMPLING_STEP;
        for (int row = 0; row < size(); row += step) {
            bytes += (long) step * lengths[ids[row]];
        }
        return bytes;
    }
}
