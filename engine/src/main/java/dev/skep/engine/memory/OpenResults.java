package dev.skep.engine.memory;

import dev.skep.engine.error.Condition;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The results that wait for their next fetch. Their buffers cannot spill, so only so many are let in. */
public final class OpenResults {
    /** A result that was not fetched for this long gives way to a new one. */
    private static final Duration ABANDONED_AFTER = Duration.ofMinutes(1);

    /** A budget below this is chosen to make statements spill, and says nothing of the heap. */
    private static final long LEAST_ROOM = 32 << 20;

    /** Results up to this size get in for a while longer, so that look-ups go on when scans are refused. */
    private static final long SMALL_BYTES = 256 << 10;

    private static final int ALWAYS_OPEN = 3;

    private final long room;

    private final Set<Result> open = new HashSet<>();

    public interface Result {
        long heldBytes();

        /** Frees what it holds and leaves, unless it is being fetched or was within this time. */
        void closeIfUnusedFor(Duration time);
    }

    OpenResults(long room) {
        this.room = room;
    }

    static OpenResults within(long budget) {
        return new OpenResults(Math.max(LEAST_ROOM, budget / 4 * 3));
    }

    /** Lets a result in, or lets it stay now that it has grown; throws if the others leave no room for it. */
    public void admit(Result result) {
        if (tryAdmit(result)) {
            return;
        }
        List<Result> others = others();
        for (Result other : others) {
            other.closeIfUnusedFor(ABANDONED_AFTER);
            if (tryAdmit(result)) {
                return;
            }
        }
        throw Condition.OUT_OF_MEMORY.error(others.size() + " open results hold the " + (room >> 20)
                + " MB that the memory budget has for them. Close or finish some, or raise the heap and `memory`.");
    }

    public synchronized void leave(Result result) {
        open.remove(result);
    }

    private synchronized boolean tryAdmit(Result result) {
        open.remove(result);
        // One that holds much, such as a sort, counts for no more than a part, so that it does not shut out all others.
        long others = open.stream().mapToLong(this::countedBytes).sum();
        long own = countedBytes(result);
        // A few can always be open, however large: what they hold was granted by the budget, or they could not run.
        boolean fits = open.size() < ALWAYS_OPEN || others + own <= (own <= SMALL_BYTES ? room / 4 * 5 : room);
        if (fits) {
            open.add(result);
        }
        return fits;
    }

    private long countedBytes(Result result) {
        return Math.min(result.heldBytes(), room / 2);
    }

    private synchronized List<Result> others() {
        return List.copyOf(open);
    }
}
