package dev.skep.engine.exec;

import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Lets only so many do a kind of work at once as the heap can bear, since its buffers cannot spill. */
public final class Turns {
    private static final long POLL_MILLIS = 50;

    private final Semaphore free;

    Turns(long heapForEach, int fewest) {
        free = new Semaphore((int) Math.max(fewest, Runtime.getRuntime().maxMemory() / heapForEach));
    }

    /** Waits until it is this one's turn, or {@code checkRunning} throws, which it does after an interrupt. */
    public void take(Runnable checkRunning) {
        while (!free.tryAcquire() && !await()) {
            checkRunning.run();
        }
    }

    public void giveBack() {
        free.release();
    }

    private boolean await() {
        try {
            return free.tryAcquire(POLL_MILLIS, TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
