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

    private final int threads;
    private final ThreadPoolExecutor helpers;

    public TaskPool(int threads) {
        this.threads = threads;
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

    <T> List<T> run(int count, IntFunction<T> task, Cancellation cancellation) {
        Stage<T> stage = new Stage<>(count, task, cancellation);
        for (int i = 1; i < Math.min(count, threads); i++) {
            helpers.execute(stage::work);
        }
        stage.work();
        return stage.await();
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
