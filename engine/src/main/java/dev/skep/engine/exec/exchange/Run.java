package dev.skep.engine.exec.exchange;

import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * Rows sorted by group and packed, in chunks of one group each. A chunk holds its columns one after another.
 *
 * @param groups each chunk's group, ascending
 * @param offsets where each chunk starts, and then where the last one ends
 * @param idColumns the columns stored as ids into their shared dictionary
 * @param memory the bytes, unless they were spilled to {@code spillPosition}
 */
record Run(
        int[] groups, int[] rowCounts, int[] offsets, BitSet idColumns, byte @Nullable [] memory, long spillPosition) {
    /** The first chunk of a group, or of the next group if it has none. */
    int firstChunk(int group) {
        int low = 0;
        int high = groups.length;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (groups[middle] < group) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    int byteCount(int chunk) {
        return offsets[chunk + 1] - offsets[chunk];
    }
}
