package dev.skep.engine.exec.exchange;

/**
 * Where rows go among chunks. Within a chunk they keep their order.
 *
 * @param slots each row's place when the chunks lie one after another, with {@link #GAP} unused places after each
 * @param rowCounts the number of rows in each chunk
 */
record Placement(int[] chunks, int[] slots, int rows, int[] rowCounts) {
    /** A value of one byte is written as a whole long, which must not reach the next chunk. */
    static final int GAP = Long.BYTES;

    /** {@code chunks} holds each row's chunk, and {@code slots} is filled. */
    static Placement of(int[] chunks, int[] slots, int rows, int[] rowCounts) {
        int[] next = new int[rowCounts.length];
        for (int chunk = 1; chunk < next.length; chunk++) {
            next[chunk] = next[chunk - 1] + rowCounts[chunk - 1] + GAP;
        }
        for (int row = 0; row < rows; row++) {
            slots[row] = next[chunks[row]]++;
        }
        return new Placement(chunks, slots, rows, rowCounts);
    }

    static Placement inOneChunk(int rows) {
        return of(new int[rows], new int[rows], rows, new int[] {rows});
    }

    int slotCount() {
        return rows + GAP * rowCounts.length;
    }

    /** For each chunk, the sum of its rows' lengths. */
    int[] totals(int[] lengths) {
        int[] totals = new int[rowCounts.length];
        for (int row = 0; row < rows; row++) {
            totals[chunks[row]] += lengths[row];
        }
        return totals;
    }
}
