package dev.skep.engine.exec;

import dev.skep.engine.error.Cancellation;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.IntFunction;

/**
 * The threads that all an engine's statements share. A caller works on its own tasks beside them, so a single task
 * changes no thread, and tasks that start tasks cannot starve each other.
 */
public final class TaskPool implements AutoCloseable {
    private static final long IDLE_SECONDS = 10;

    private static final long HEAP_PER_STAGE = 12 << 20;
    private static final long HEAP_PER_LARGE_WRITE = 40 << 20;

    /** A stage within a task takes no turn of its own, or the two could wait for each other. */
    private static final ThreadLocal<Boolean> AT_WORK = ThreadLocal.withInitial(() -> false);

    private final Turns stages;
    private final Turns largeWrites;
    private final int threads;
    private final ThreadPoolExecutor helpers;
    private final AtomicInteger callers = new AtomicInteger();

    public TaskPool(int threads) {
        this.threads = threads;
        stages = new Turns(HEAP_PER_STAGE, threads);
        largeWrites = new Turns(HEAP_PER_LARGE_WRITE, threads);
        AtomicInteger started = new AtomicInteger();
        int size = Math.max(1, threads - 1);
        helpers = new ThreadPoolExecutor(
                size, size, IDLE_SECONDS, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), work -> {
                    Thread thread = new Thread(work, "skep-task-" + started.incrementAndGet());
                    thread.setDaemon(true);
                    return thread;
                });
        helpers.allowCoreThreadTimeOut(true);
    }

    public int threads() {
        return threads;
    }

    /** The threads that are at work on tasks, callers included, and at least {@link #threads}. */
    public int workers() {
        return Math.max(threads, callers.get());
    }

    <T> List<T> run(int count, IntFunction<T> task, Cancellation cancellation) {
        boolean outermost = !AT_WORK.get();
        if (outermost) {
            stages.take(cancellation::check);
        }
        try {
            return runStage(count, task, cancellation);
        } finally {
            if (outermost) {
                stages.giveBack();
            }
        }
    }

    private <T> List<T> runStage(int count, IntFunction<T> task, Cancellation cancellation) {
        Stage<T> stage = new Stage<>(count, task, cancellation);
        for (int i = 1; i < Math.min(count, threads); i++) {
            helpers.execute(stage::work);
        }
        callers.incrementAndGet();
        try {
            stage.work();
            return stage.await();
        } finally {
            callers.decrementAndGet();
        }
    }

    Turns largeWrites() {
        return largeWrites;
    }

    void runInBackground(Runnable work) {
        helpers.execute(work);
    }

    @Override
    public void close() {
        helpers.shutdown();
    }

    private static final class Stage<T> {
        private final IntFunction<T> task;
        private final Cancellation cancellation;
        private final AtomicInteger next = new AtomicInteger();
        private final AtomicReferenceArray<T> results;
        private final CountDownLatch unfinished;

        Stage(int count, IntFunction<T> task, Cancellation cancellation) {
            this.task = task;
            this.cancellation = cancellation;
            results = new AtomicReferenceArray<>(count);
            unfinished = new CountDownLatch(count);
        }

        void work() {
            boolean outer = AT_WORK.get();
            AT_WORK.set(true);
            try {
                takeTasks();
            } finally {
                AT_WORK.set(outer);
            }
        }

        private void takeTasks() {
            for (int index = next.getAndIncrement(); index < results.length(); index = next.getAndIncrement()) {
                try {
                    cancellation.check();
                    results.set(index, task.apply(index));
                } catch (RuntimeException | Error e) {
                    cancellation.stop(e);
                } finally {
                    unfinished.countDown();
                }
            }
        }

        /** Waits even when interrupted, so that no task is still writing while its statement cleans up. */
        List<T> await() {
            boolean interrupted = false;
            while (unfinished.getCount() > 0) {
                try {
                    unfinished.await();
                } catch (InterruptedException e) {
                    interrupted = true;
                    cancellation.cancel();
                }
            }
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
            cancellation.check();
            List<T> all = new ArrayList<>(results.length());
            for (int i = 0; i < results.length(); i++) {
                all.add(results.get(i));
            }
            return all;
        }
    }
}
