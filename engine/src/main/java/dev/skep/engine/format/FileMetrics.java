package dev.skep.engine.format;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a writer knows of the file that it has finished.
 *
 * @param columns by field id, for each leaf: a column or a part of one that is no struct, array or map
 * @param splitOffsets where each row group or stripe starts, in ascending order
 */
public record FileMetrics(long rows, Map<Integer, Column> columns, List<Long> splitOffsets) {
    /**
     * One leaf. A field of a NULL struct counts as a NULL. In Parquet, a NULL or empty array or map counts as one NULL
     * of each leaf below it; in ORC it does not count.
     *
     * <p>The bounds are Java values of the class that the type's kind names, and leave out NULL and NaN. A long string's
     * may lie outside its values. Both are null if there is no value, or if the format keeps none for this type.
     *
     * @param bytes as stored, after compression
     * @param values with NULLs and NaNs
     */
    public record Column(
            long bytes,
            long values,
            long nulls,
            long nans,
            @Nullable Object lower,
            @Nullable Object upper) {}
}
