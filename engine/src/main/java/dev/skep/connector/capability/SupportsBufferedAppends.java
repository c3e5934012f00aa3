package dev.skep.connector.capability;

import dev.skep.connector.Distribution;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A table for which the engine holds back a transaction's small INSERTs, so that they share files. It writes them as one
 * append before the table is read, changed otherwise or committed.
 */
public interface SupportsBufferedAppends extends SupportsTransactions {
    /** The distribution of an append that has no static partition and no options. */
    Distribution appendDistribution();

    /** Adds to the transaction what an INSERT of no rows does, such as creating its static partition. */
    void appendNothing(Map<String, @Nullable Object> staticPartition);
}
