package dev.skep.engine.exec;

import dev.skep.engine.vector.Batch;
import dev.skep.engine.vector.BatchStream;
import org.jspecify.annotations.Nullable;

/** A query's rows, in order, computed as they are fetched. It closes its execution when it ends or is closed. */
public final class ResultStream implements BatchStream {
    private final PhysicalPlan plan;
    private final Execution execution;
    private @Nullable BatchStream rows;
    private boolean closed;

    public ResultStream(PhysicalPlan plan, Execution execution) {
        this.plan = plan;
        this.execution = execution;
    }

    @Override
    public @Nullable Batch next() {
        if (closed) {
            return null;
        }
        Batch batch = null;
        try {
            execution.checkRunning();
            if (rows == null) {
                rows = new ReadAhead(execution.stoppably(() -> plan.start(execution)), execution);
            }
            batch = execution.stoppably(rows::next);
            return batch;
        } finally {
            if (batch == null) {
                close();
            }
        }
    }

    @Override
    public void close() {
        closed = true;
        execution.abandon();
        try (execution) {
            if (rows != null) {
                rows.close();
            }
        }
    }
}
