package dev.skep.connector;

import org.jspecify.annotations.Nullable;

/** The rows of one split, read by one thread at a time. */
public interface BatchReader extends AutoCloseable {
    /** The next batch, which is valid until the next call, or null at the end. */
    @Nullable
    RowBatch next();

    @Override
    void close();
}
