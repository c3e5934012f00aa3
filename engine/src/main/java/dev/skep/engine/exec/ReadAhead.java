package dev.skep.engine.exec;

import dev.skep.engine.exec.PhysicalPlan.Slice;
import dev.skep.engine.memory.MemoryBudget;
import dev.skep.engine.vector.Batch;
import dev.skep.engine.vector.BatchStream;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Slices, in order. The caller reads the current one itself, while the pool reads the next few into bounded queues. A
 * thread whose queue is full leaves, and the caller takes its slice over on reaching it, so no thread waits for the
 * caller.
 */
final class ReadAhead implements BatchStream {
    private static final long MOST_BYTES_PER_SLICE = 16 << 20;

    private final Iterator<Slice> rest;
    private final Execution execution;
    private final Deque<Lane> lanes = new ArrayDeque<>();

    ReadAhead(List<Slice> slices, Execution execution) {
        rest = slices.iterator();
        this.execution = execution;
    }

    @Override
    public @Nullable Batch next() {
        while (rest.hasNext() || !lanes.isEmpty()) {
            while (rest.hasNext() && lanes.size() < execution.threads()) {
                Lane lane = new Lane(rest.next());
                lanes.add(lane);
                if (lanes.size() > 1 && hasRoom()) {
                    execution.runInBackground(lane::fill);
                }
            }
            Batch batch = lanes.element().next();
            if (batch != null) {
                return batch;
            }
            lanes.remove().close();
        }
        return null;
    }

    @Override
    public void close() {
        lanes.forEach(lane -> lane.taken = true);
        while (!lanes.isEmpty()) {
            lanes.remove().close();
        }
    }

    /** Reading ahead is only for speed, and gives way when other statements need the memory. */
    private boolean hasRoom() {
        MemoryBudget memory = execution.memory();
        return memory.used() - memory.own() <= memory.limit() / 8;
    }

    private final class Lane implements BatchStream {
        private final BatchStream stream;
        private final Deque<Batch> queue = new ArrayDeque<>();
        private final MemoryBudget.Reservation reservation = execution.memory().newReservation();
        private volatile boolean taken;

        /** Thrown only when the caller comes to it, which under a limit it may never do. */
        private @Nullable Throwable failure;

        Lane(Slice slice) {
            stream = Streams.concat(List.of(slice));
        }

        void fill() {
            boolean more = true;
            while (more && !taken) {
                more = readOne();
            }
        }

        @Override
        public @Nullable Batch next() {
            taken = true;
            synchronized (this) {
                if (!queue.isEmpty()) {
                    return queue.remove();
                }
                reservation.close();
                if (failure instanceof Error error) {
                    throw error;
                }
                if (failure != null) {
                    throw (RuntimeException) failure;
                }
                return stream.next();
            }
        }

        @Override
        public synchronized void close() {
            try (reservation) {
                stream.close();
            }
        }

        private synchronized boolean readOne() {
            try {
                Batch batch = taken ? null : execution.stoppably(stream::next);
                if (batch == null) {
                    return false;
                }
                Batch copy = batch.copy();
                queue.add(copy);
                reservation.resize(reservation.bytes() + Math.max(copy.size(), copy.estimatedBytes()));
                return reservation.bytes() < Math.min(MOST_BYTES_PER_SLICE, execution.assuredBytes()) && hasRoom();
            } catch (RuntimeException | Error e) {
                failure = e;
                return false;
            }
        }
    }
}
