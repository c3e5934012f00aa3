package dev.skep.engine.exec.join;

import dev.skep.engine.vector.Batch;
import org.jspecify.annotations.Nullable;

/**
 * The pairs of a probe batch's rows with the build rows of the same key, in rounds of bounded size. Each round takes
 * the next few pairs of every probe row, so that a row whose fate is settled can leave early.
 */
final class Pairs {
    int[] probeRows = {};
    int[] buildRows = {};
    int count;

    /** The pairs that stand for a probe row without a match; absent if none does. */
    boolean @Nullable [] unmatched;

    private long[] codes = {};

    /** The probe rows that have more pairs, and the next build row of each. */
    private int[] waiting = {};

    private int[] cursors = {};
    private int waitingCount;
    private int @Nullable [] next;

    /** Starts on the listed rows of a batch, or on all if there is no list. */
    void start(JoinIndex index, Batch keys, int @Nullable [] only) {
        if (codes.length < keys.size()) {
            codes = new long[keys.size()];
            int capacity = keys.size() + Math.max(keys.size(), Batch.TARGET_ROWS);
            probeRows = new int[capacity];
            buildRows = new int[capacity];
            waiting = new int[capacity];
            cursors = new int[capacity];
        }
        Batch sought = only == null ? keys : keys.take(only, only.length);
        index.coding().encode(sought, codes);
        waitingCount = index.slots().find(sought, codes, waiting, cursors);
        for (int i = 0; only != null && i < waitingCount; i++) {
            waiting[i] = only[waiting[i]];
        }
        next = index.next();
    }

    boolean hasMore() {
        return waitingCount > 0;
    }

    void nextRound() {
        int[] links = next;
        if (links == null || waitingCount == 0) {
            firstPairsOnly();
            return;
        }
        int steps = Math.max(1, Batch.TARGET_ROWS / waitingCount);
        int size = 0;
        int stillWaiting = 0;
        for (int i = 0; i < waitingCount; i++) {
            int probeRow = waiting[i];
            int buildRow = cursors[i];
            for (int end = size + steps; size < end && buildRow != KeySlots.NO_ROW; buildRow = links[buildRow]) {
                probeRows[size] = probeRow;
                buildRows[size++] = buildRow;
            }
            waiting[stillWaiting] = probeRow;
            cursors[stillWaiting] = buildRow;
            stillWaiting += ~buildRow >>> 31;
        }
        waitingCount = stillWaiting;
        count = size;
        unmatched = null;
    }

    /** Makes a last round of each probe row's next pair. */
    void firstPairsOnly() {
        System.arraycopy(waiting, 0, probeRows, 0, waitingCount);
        System.arraycopy(cursors, 0, buildRows, 0, waitingCount);
        count = waitingCount;
        waitingCount = 0;
        unmatched = null;
    }

    /** Keeps the pairs of this round at these rising positions. */
    void keep(int[] positions, int kept) {
        for (int i = 0; i < kept; i++) {
            probeRows[i] = probeRows[positions[i]];
            buildRows[i] = buildRows[positions[i]];
        }
        count = kept;
    }

    /** Makes no more pairs for the probe rows that are flagged. */
    void dismiss(boolean[] settled) {
        int kept = 0;
        for (int i = 0; i < waitingCount; i++) {
            waiting[kept] = waiting[i];
            cursors[kept] = cursors[i];
            kept += settled[waiting[i]] ? 0 : 1;
        }
        waitingCount = kept;
    }

    /** Merges the probe rows that have found no match into this round, which keeps the order of the probe rows. */
    void addUnmatched(boolean[] found) {
        int total = count;
        for (boolean matched : found) {
            total += matched ? 0 : 1;
        }
        if (total == count) {
            return;
        }
        boolean[] flags = new boolean[total];
        int from = count - 1;
        for (int row = found.length - 1, to = total - 1; row >= 0; row--) {
            if (!found[row]) {
                flags[to] = true;
                probeRows[to] = row;
                buildRows[to--] = 0;
            }
            while (from >= 0 && found[row] && probeRows[from] == row) {
                probeRows[to] = row;
                buildRows[to--] = buildRows[from--];
            }
        }
        count = total;
        unmatched = flags;
    }
}
