package dev.skep.engine.exec.write;

import dev.skep.connector.BatchWrite;
import dev.skep.connector.CommitMessage;
import dev.skep.connector.DataWriter;
import dev.skep.connector.WriterFactory;
import dev.skep.engine.exec.Attempts;
import dev.skep.engine.exec.Execution;
import dev.skep.engine.exec.PhysicalPlan.Slice;
import dev.skep.engine.profile.Phase;
import dev.skep.engine.profile.Profile;
import dev.skep.engine.vector.Batch;
import dev.skep.engine.vector.BatchStream;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;

/** Runs one batch write: a task for each slice of its input, and then its commit or its abort. */
public final class WriteJob {
    private final String table;
    private final BatchWrite write;
    private final Execution execution;
    private final Profile profile;
    private final CommitCoordinator coordinator = new CommitCoordinator();
    private final SortedMap<Integer, CommitMessage> messages = new TreeMap<>();

    public WriteJob(String table, BatchWrite write, Execution execution, Profile profile) {
        this.table = table;
        this.write = write;
        this.execution = execution;
        this.profile = profile;
    }

    /** Returns the number of rows written. If even making the input fails, the write is aborted. */
    public long run(Supplier<List<Slice>> input) {
        try {
            List<Slice> slices = profile.timed(Phase.RUN_QUERY, input);
            List<Slice> tasks = slices.isEmpty() ? List.of(() -> BatchStream.of(List.of())) : slices;
            WriterFactory writers = write.writerFactory();
            List<Long> rows = profile.timed(
                    Phase.WRITE_TASKS,
                    () -> execution.runTasks(tasks.size(), task -> runTask(task, tasks.get(task), writers)));
            profile.time(Phase.JOB_COMMIT, () -> write.commit(List.copyOf(messages.values())));
            return rows.stream().mapToLong(Long::longValue).sum();
        } catch (RuntimeException | Error e) {
            afterFailure(e, () -> write.abort(List.copyOf(messages.values())));
            throw e;
        }
    }

    private long runTask(int task, Slice input, WriterFactory writers) {
        Committed committed = Attempts.run(execution, attempt -> runAttempt(task, attempt, input, writers));
        synchronized (messages) {
            messages.put(task, committed.message);
            write.onTaskCommit(committed.message);
        }
        return committed.rows;
    }

    private Committed runAttempt(int task, int attempt, Slice input, WriterFactory writers) {
        long start = System.nanoTime();
        DataWriter writer = writers.newWriter(task, attempt);
        try {
            long rows = 0;
            try (BatchStream batches = input.open()) {
                for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
                    execution.checkRunning();
                    writer.write(batch);
                    rows += batch.size();
                }
            }
            execution.checkRunning();
            CommitMessage message = profile.timed(Phase.TASK_COMMIT, () -> coordinator.commit(task, attempt, writer));
            profile.addTask(new Profile.TaskFigures(
                    table, task, attempt, rows, message.fileCount(), message.byteCount(), System.nanoTime() - start));
            return new Committed(message, rows);
        } catch (RuntimeException | Error e) {
            afterFailure(e, writer::abort);
            throw e;
        }
    }

    /** A clean-up that fails too must not hide the first failure. */
    @SuppressWarnings("ReferenceEquality")
    private static void afterFailure(Throwable failure, Runnable cleanUp) {
        try {
            cleanUp.run();
        } catch (RuntimeException e) {
            if (e != failure) {
                failure.addSuppressed(e);
            }
        }
    }

    private record Committed(CommitMessage message, long rows) {}
}
