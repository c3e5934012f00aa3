package dev.skep.connector.capability;

import dev.skep.connector.RowBatch;
import dev.skep.connector.Table;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A table whose partitions exist apart from their rows. */
public interface SupportsPartitions extends Table {
    /** Whether a partition has these values now, counting those that the session's transaction has added. */
    boolean hasPartition(Map<String, @Nullable Object> values);

    /** Throws if a row of values of the grouping columns cannot be a partition. It is called before anything is written. */
    void checkPartitionValues(RowBatch values);
}
