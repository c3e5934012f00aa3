package dev.skep.engine.expression;

import dev.skep.engine.vector.LongVector;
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

    /** Keeps the rows whose condition is true. {@code truth} has one for each row that is selected. */
    void retain(LongVector truth) {
        long[] values = truth.values();
        boolean[] nulls = truth.nulls();
        int[] listed = rows;
        int kept = 0;
        for (int at = 0, end = count; at < end; at++) {
            listed[kept] = listed[at];
            kept += nulls != null && nulls[at] ? 0 : (int) values[at];
        }
        count = kept;
    }

    void selectAll(int size) {
        clear(size);
        if (all.length < size) {
            all = IntStream.range(0, size).toArray();
        }
        System.arraycopy(all, 0, rows, 0, size);
        count = size;
    }
}
