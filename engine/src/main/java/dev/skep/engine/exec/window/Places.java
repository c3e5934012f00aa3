package dev.skep.engine.exec.window;

import dev.skep.engine.vector.Batch;
import java.util.BitSet;
import java.util.List;

/** For each row of one page, its partition and its peers, as ranges of row numbers whose ends are excluded. */
final class Places {
    final int[] partitionStarts = new int[PagedRows.PAGE_ROWS];
    final int[] partitionEnds = new int[PagedRows.PAGE_ROWS];
    final int[] peerStarts = new int[PagedRows.PAGE_ROWS];
    final int[] peerEnds = new int[PagedRows.PAGE_ROWS];
    Batch page = new Batch(List.of(), 0);

    /** The number of the page's first row. */
    int first;

    int size() {
        return page.size();
    }

    /** Moves to the next page. The sets hold the rows that start a range, and the number of all rows. */
    void advance(Batch next, BitSet partitions, BitSet peers) {
        first += size();
        fill(partitions, partitionStarts, partitionEnds, next.size());
        fill(peers, peerStarts, peerEnds, next.size());
        page = next;
    }

    private void fill(BitSet bounds, int[] starts, int[] ends, int count) {
        int last = Math.max(0, size() - 1);
        int start = starts[last];
        int end = ends[last];
        for (int i = 0; i < count; i++) {
            if (first + i == end) {
                start = end;
                end = bounds.nextSetBit(start + 1);
            }
            starts[i] = start;
            ends[i] = end;
        }
    }
}
