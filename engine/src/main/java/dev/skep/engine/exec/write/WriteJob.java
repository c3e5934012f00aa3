package dev.skep.engine.exec.write;

import dev.skep.connector.BatchWrite;
import dev.skep.connector.CommitMessage;
import dev.skep.connector.DataWriter;
import dev.skep.connector.WriterFactory;
import dev.skep.engine.exec.Attempts;
import dev.skep.engine.exec.Execution;
import dev.skep.engine.exec.PhysicalPlan.Slice;
import dev.skep.engine.exec.Streams;
import dev.skep.engine.profile.Phase;
import dev.skep.engine.profile.Profile;
import dev.skep.engine.profile.Stage;
import dev.skep.engine.profile.TaskWatch;
import dev.skep.engine.vector.Batch;
import dev.skep.engine.vector.BatchStream;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;

/** Runs one batch write: a task for each slice of its input, and then its commit or its abort. */
public final class WriteJob {
    private static final long LARGE_BYTES = 256 << 10;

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
            Stage stage = profile.beginWriting(tasks.size());
            List<Long> rows = profile.timed(
                    Phase.WRITE_TASKS,
                    () -> execution.runTasks(tasks.size(), task -> runTask(task, tasks.get(task), writers, stage)));
            profile.time(Phase.JOB_COMMIT, () -> write.commit(List.copyOf(messages.values())));
            return rows.stream().mapToLong(Long::longValue).sum();
        } catch (RuntimeException | Error e) {
            afterFailure(e, () -> write.abort(List.copyOf(messages.values())));
            throw e;
        }
    }

    private long runTask(int task, Slice input, WriterFactory writers, Stage stage) {
        Committed committed = Attempts.run(execution, attempt -> runAttempt(task, attempt, input, writers, stage));
        synchronized (messages) {
            messages.put(task, committed.message);
            write.onTaskCommit(committed.message);
        }
        return committed.rows;
    }

    private Committed runAttempt(int task, int attempt, Slice input, WriterFactory writers, Stage stage) {
        DataWriter writer = writers.newWriter(task, attempt);
        TaskWatch watch = new TaskWatch(profile, stage, table, task, attempt);
        long bytes = 0;
        boolean large = false;
        try {
            try (BatchStream batches = input.open()) {
                for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
                    execution.checkRunning();
                    bytes += large ? 0 : batch.estimatedBytes();
                    if (!large && bytes > LARGE_BYTES) {
                        execution.largeWrites().take(execution::checkRunning);
                        large = true;
                    }
                    Streams.drain(batch::pieces, writer::write);
                    watch.addRows(batch.size());
                }
            }
            execution.checkRunning();
            CommitMessage message = watch.commit(() -> coordinator.commit(task, attempt, writer));
            return new Committed(message, watch.rows());
        } catch (RuntimeException | Error e) {
            watch.fail();
            afterFailure(e, writer::abort);
            throw e;
        } finally {
            if (large) {
                execution.largeWrites().giveBack();
            }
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
