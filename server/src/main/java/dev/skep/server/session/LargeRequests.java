package dev.skep.server.session;

import java.util.concurrent.Semaphore;

/** Makes large requests take turns, since each is held whole, and several times over, while it runs. */
public final class LargeRequests {
    private static final int SMALL_BYTES = 256 << 10;
    private static final int MOST_BYTES = (int) Math.min(Runtime.getRuntime().maxMemory() / 16, Integer.MAX_VALUE);

    private final Semaphore free = new Semaphore(MOST_BYTES);

    /** Waits until a request of this size may be read. {@link #leave} must follow, with the same size. */
    public void enter(long bytes) {
        free.acquireUninterruptibly(weightOf(bytes));
    }

    public void leave(long bytes) {
        free.release(weightOf(bytes));
    }

    private static int weightOf(long bytes) {
        return bytes <= SMALL_BYTES ? 0 : (int) Math.min(bytes, MOST_BYTES);
    }
}
