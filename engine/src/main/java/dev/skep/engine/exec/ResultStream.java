package dev.skep.engine.exec;

import dev.skep.engine.error.Condition;
import dev.skep.engine.memory.MemoryBudget;
import dev.skep.engine.memory.OpenResults;
import dev.skep.engine.vector.Batch;
import dev.skep.engine.vector.BatchStream;
import java.time.Duration;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** A query's rows, in order, computed as they are fetched. It closes its execution when it ends or is closed. */
public final class ResultStream implements BatchStream, OpenResults.Result {
    /** For its plan, its operators and its place in a server. */
    private static final long LEAST_BYTES = 16 << 10;

    /** The rows that it gave last lie in its operators' buffers, and again in its reader's. */
    private static final int COPIES_OF_BATCH = 3;

    private static final int MEASURED_FETCHES = 4;

    private final PhysicalPlan plan;
    private final Execution execution;
    private final MemoryBudget.Reservation lastRows;
    private final ReentrantLock inUse = new ReentrantLock();
    private @Nullable BatchStream rows;
    private long lastFetch;
    private int fetches;
    private long admittedBytes;
    private boolean closed;
    private boolean displaced;

    public ResultStream(PhysicalPlan plan, Execution execution) {
        this.plan = plan;
        this.execution = execution;
        lastRows = execution.newReservation();
    }

    @Override
    public @Nullable Batch next() {
        inUse.lock();
        Batch batch = null;
        try {
            if (displaced) {
                throw Condition.OUT_OF_MEMORY.error("The result was closed, since it went unread while other results"
                        + " needed its memory. Run the query again.");
            }
            batch = closed ? null : execution.stoppably(this::fetch);
            return batch;
        } finally {
            lastFetch = System.nanoTime();
            try {
                if (batch == null) {
                    close();
                }
            } finally {
                inUse.unlock();
            }
        }
    }

    @Override
    public long heldBytes() {
        return execution.memory().own();
    }

    @Override
    public void closeIfUnusedFor(Duration time) {
        if (!inUse.isHeldByCurrentThread() && inUse.tryLock()) {
            try {
                if (!closed && System.nanoTime() - lastFetch >= time.toNanos()) {
                    displaced = true;
                    close();
                }
            } finally {
                inUse.unlock();
            }
        }
    }

    @Override
    public void close() {
        execution.abandon();
        inUse.lock();
        try (execution;
                BatchStream unused = rows) {
            closed = true;
            rows = null;
            execution.memory().openResults().leave(this);
        } finally {
            inUse.unlock();
        }
    }

    private @Nullable Batch fetch() {
        execution.checkRunning();
        if (rows == null) {
            rows = new ReadAhead(plan.start(execution), execution);
        }
        Batch batch = rows.next();
        // The first batches are small ones, and so show little of what the result will hold.
        if (batch != null && fetches < MEASURED_FETCHES) {
            fetches++;
            lastRows.resize(Math.max(lastRows.bytes(), LEAST_BYTES + COPIES_OF_BATCH * batch.estimatedBytes()));
            if (lastRows.bytes() > 2 * admittedBytes) {
                admittedBytes = lastRows.bytes();
                execution.memory().openResults().admit(this);
            }
        }
        return batch;
    }
}
