package dev.skep.engine.memory;

import java.util.concurrent.atomic.AtomicLong;

/** Counts the large buffers of all an engine's statements. Whoever is refused spills, or finishes a file early. */
public final class MemoryBudget {
    private final long limit;
    private final AtomicLong used;
    private final AtomicLong own = new AtomicLong();
    private final OpenResults openResults;

    public MemoryBudget(long limit) {
        this(limit, new AtomicLong(), OpenResults.within(limit));
    }

    private MemoryBudget(long limit, AtomicLong used, OpenResults openResults) {
        this.limit = limit;
        this.used = used;
        this.openResults = openResults;
    }

    /** The same budget, for one statement. */
    public MemoryBudget newAccount() {
        return new MemoryBudget(limit, used, openResults);
    }

    /** The part of {@link #used} that was reserved through this account. */
    public long own() {
        return own.get();
    }

    public OpenResults openResults() {
        return openResults;
    }

    public long limit() {
        return limit;
    }

    public long used() {
        return used.get();
    }

    public Reservation newReservation() {
        return new Reservation();
    }

    /** One owner's share of the budget, which closing gives back. */
    public final class Reservation implements AutoCloseable {
        private long bytes;

        private Reservation() {}

        public synchronized long bytes() {
            return bytes;
        }

        /** Changes the share to this total, unless that grows it past the limit. */
        public synchronized boolean tryResize(long total) {
            long growth = total - bytes;
            if (used.addAndGet(growth) > limit && growth > 0) {
                used.addAndGet(-growth);
                return false;
            }
            own.addAndGet(growth);
            bytes = total;
            return true;
        }

        /** Changes the share whatever the limit, for memory without which its owner cannot go on. */
        public synchronized void resize(long total) {
            used.addAndGet(total - bytes);
            own.addAndGet(total - bytes);
            bytes = total;
        }

        @Override
        public void close() {
            resize(0);
        }
    }
}
