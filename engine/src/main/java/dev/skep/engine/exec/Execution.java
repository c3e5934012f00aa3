package dev.skep.engine.exec;

import dev.skep.engine.error.Cancellation;
import dev.skep.engine.memory.MemoryBudget;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.IntFunction;

/** One run of one statement: its threads, its memory, and what must be freed when it ends. */
public final class Execution implements AutoCloseable {
    private final TaskPool pool;
    private final MemoryBudget memory;
    private final Cancellation cancellation;
    private final Deque<Runnable> cleanUps = new ArrayDeque<>();

    public Execution(TaskPool pool, MemoryBudget memory, Cancellation cancellation) {
        this.pool = pool;
        this.memory = memory;
        this.cancellation = cancellation;
    }

    public int threads() {
        return pool.threads();
    }

    public MemoryBudget memory() {
        return memory;
    }

    /** Throws if the statement was cancelled or one of its tasks failed. Sources call it for each batch. */
    public void checkRunning() {
        cancellation.check();
    }

    /**
     * Runs tasks 0 to {@code count - 1} in parallel and returns when all have ended. The first failure stops the
     * others and is thrown.
     */
    public <T> List<T> runTasks(int count, IntFunction<T> task) {
        return pool.run(count, task, cancellation);
    }

    /** Frees something when the statement ends, however it ends. */
    public synchronized void onClose(Runnable cleanUp) {
        cleanUps.push(cleanUp);
    }

    @Override
    public synchronized void close() {
        while (!cleanUps.isEmpty()) {
            cleanUps.pop().run();
        }
    }
}
