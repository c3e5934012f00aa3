package dev.skep.engine.error;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Tells a statement's threads to stop: on request, at a deadline, on interruption, or when one of them fails. */
public final class Cancellation {
    private final long startNanos = System.nanoTime();
    private final Duration timeout;
    private final AtomicReference<@Nullable Throwable> reason = new AtomicReference<>();

    /** A timeout of zero is none. */
    public Cancellation(Duration timeout) {
        this.timeout = timeout;
    }

    public static Cancellation withoutTimeout() {
        return new Cancellation(Duration.ZERO);
    }

    public void cancel() {
        stop(Condition.OPERATION_CANCELED.error("The statement was cancelled."));
    }

    /** The first reason given is the one that all threads throw. */
    public void stop(Throwable cause) {
        reason.compareAndSet(null, cause);
    }

    public void check() {
        if (Thread.currentThread().isInterrupted()) {
            stop(Condition.OPERATION_CANCELED.error("The statement's thread was interrupted."));
        } else if (!timeout.isZero() && System.nanoTime() - startNanos > timeout.toNanos()) {
            stop(Condition.QUERY_TIMEOUT.error("The statement ran past its timeout of " + timeout.toSeconds() + " s."));
        }
        Throwable cause = reason.get();
        if (cause instanceof Error error) {
            throw error;
        }
        if (cause != null) {
            throw (RuntimeException) cause;
        }
    }
}
