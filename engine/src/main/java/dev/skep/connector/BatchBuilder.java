package dev.skep.connector;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes the batches that a {@link BatchReader} returns. */
public interface BatchBuilder {
    /** Adds one value for each column of the scan, of the Java class that its {@link DataType.Kind} names. */
    void addRow(List<? extends @Nullable Object> values);

    /** Whether the batch has as many rows as the engine likes to take at once. */
    boolean isFull();

    /** Returns the rows added since the last call. */
    RowBatch build();
}
