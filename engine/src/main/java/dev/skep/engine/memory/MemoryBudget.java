package dev.skep.engine.memory;

import java.util.concurrent.atomic.AtomicLong;

/** Counts the large buffers of all an engine's statements. Whoever is refused spills, or finishes a file early. */
public final class MemoryBudget {
    private final long limit;
    private final AtomicLong used = new AtomicLong();

    public MemoryBudget(long limit) {
        this.limit = limit;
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
            bytes = total;
            return true;
        }

        /** Changes the share whatever the limit, for memory without which its owner cannot go on. */
        public synchronized void resize(long total) {
            used.addAndGet(total - bytes);
            bytes = total;
        }

        @Override
        public void close() {
            resize(0);
        }
    }
}
