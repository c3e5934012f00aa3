package dev.skep.engine.expression;

import java.util.stream.IntStream;

/** Some rows of a batch, in rising order: the first {@code count} of {@code rows}. */
final class Selection {
    int[] rows = {};
    int count;
private int[] all = {};

    /** Selects no row, with room for all of a batch's. */
    void clear(int size) {
        if (rows.length < size) {
            rows = new int[size];
        }
        count = 0;
    }

    void selectAll(int size) {
        clear(size);
        if (all.length < size) { all = IntStream.range(0, size).toArray(); }
System.arraycopy(all, 0, rows, 0, size);
        count = size;
    }
}
