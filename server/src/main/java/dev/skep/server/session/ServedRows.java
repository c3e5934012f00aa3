package dev.skep.server.session;

import dev.skep.engine.session.Result;
import dev.skep.engine.vector.Batch;
import dev.skep.engine.vector.BatchStream;
import java.time.Duration;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A result that a client reads in frames. A failure waits until the rows before it have been taken, and then stays. */
public final class ServedRows implements AutoCloseable {
    static final int FRAME_BYTES = 1 << 20;

    /** A frame with rows in it takes no more after this. */
    private static final Duration FRAME_TIME = Duration.ofMillis(100);

    private final Result result;
    private final BatchStream rows;
    private @Nullable Batch batch;
    private int taken;
    private long bytesPerRow;
    private long remaining;
    private long batchesPerFrame = 1;
    private @Nullable RuntimeException failure;

    ServedRows(Result result, long maxRows) {
        this.result = result;
        rows = Objects.requireNonNull(result.rows());
        remaining = maxRows > 0 ? maxRows : Long.MAX_VALUE;
    }

    public Result result() {
        return result;
    }

    /** Hands over the next frame's rows, each batch valid only during its call, and says whether they were the last. */
    public boolean frame(int mostRows, Consumer<Batch> sink) {
        if (failure != null) {
            throw failure;
        }
        long start = System.nanoTime();
        long bytes = 0;
        int count = 0;
        // Frames start small, so that the first rows of a slow query do not wait for later ones.
        long batches = batchesPerFrame;
        batchesPerFrame = Math.min(4 * batchesPerFrame, FRAME_BYTES);
        try {
            while (remaining > 0 && count < mostRows && bytes < FRAME_BYTES) {
                if (batch == null || taken == batch.size()) {
                    if (count > 0 && (batches <= 0 || System.nanoTime() - start > FRAME_TIME.toNanos())) {
                        break;
                    }
                    batches--;
                    pull();
                } else {
                    long fitting = Math.max(1, (FRAME_BYTES - bytes) / bytesPerRow);
                    int size = (int)
                            Math.min(Math.min(fitting, remaining), Math.min(mostRows - count, batch.size() - taken));
                    sink.accept(batch.slice(taken, size));
                    taken += size;
                    count += size;
                    remaining -= size;
                    bytes += size * bytesPerRow;
                }
            }
        } catch (RuntimeException e) {
            failure = e;
            close();
            if (count == 0) {
                throw e;
            }
            return false;
        }
        if (remaining == 0) {
            close();
        }
        return remaining == 0;
    }

    boolean isOpen() {
        return remaining > 0;
    }

    @Override
    public void close() {
        remaining = 0;
        batch = null;
        rows.close();
    }

    private void pull() {
        batch = rows.next();
        taken = 0;
        if (batch == null) {
            remaining = 0;
        } else {
            bytesPerRow = 1
                    + batch.columns().stream()
                                    .mapToLong(column -> column.estimatedBytes())
                                    .sum()
                            / batch.size();
        }
    }
}
