package dev.skep.connector.capability;

import dev.skep.connector.Table;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A table that runs TRUNCATE. */
public interface SupportsTruncate extends Table {
    /** Removes the rows of the partitions that have these values; with no values, all rows. */
    void truncate(Map<String, @Nullable Object> partitionValues);
}
