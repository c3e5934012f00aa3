package dev.skep.engine.vector;

import dev.skep.connector.BatchReader;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Batches, pulled by one thread at a time. Closing it early stops its work. */
public interface BatchStream extends BatchReader {
    /** The next batch, which has at least one row and is valid until the next call, or null at the end. */
    @Override
    @Nullable
    Batch next();

    @Override
    default void close() {}

    /** For a file's reader: roughly the size of its buffers, besides the last batch. */
    default long heldBytes() {
        return 0;
    }

    /** One stream after another, each open only while it is read. */
    static BatchStream concat(List<Supplier<BatchStream>> streams) {
        return new Concatenation(streams.iterator());
    }

    static BatchStream of(List<Batch> batches) {
        Iterator<Batch> rest =
                batches.stream().filter(batch -> batch.size() > 0).iterator();
        return () -> rest.hasNext() ? rest.next() : null;
    }
}
