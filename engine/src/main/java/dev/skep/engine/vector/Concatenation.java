package dev.skep.engine.vector;

import dev.skep.connector.BatchReader;
import java.util.Iterator;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One stream after another. */
final class Concatenation implements BatchStream {
    private final Iterator<? extends Supplier<? extends BatchReader>> rest;
    private @Nullable BatchReader current;

    Concatenation(Iterator<? extends Supplier<? extends BatchReader>> rest) {
        this.rest = rest;
    }

    @Override
    public @Nullable Batch next() {
        while (current != null || rest.hasNext()) {
            if (current == null) {
                current = rest.next().get();
            }
            Batch batch = (Batch) current.next();
            if (batch != null) {
                return batch;
            }
            close();
        }
        return null;
    }

    @Override
    public void close() {
        BatchReader open = current;
        current = null;
        if (open != null) {
            open.close();
        }
    }
}
