package dev.skep.engine.expression;

/** Some rows of a batch, in rising order: the first {@code count} of {@code rows}. */
final class Selection {
    int[] rows = {};
    int count;

    /** Selects no row, with room for all of a batch's. */
    void clear(int size) {
        if (rows.length < size) {
            rows = new int[size];
        }
        count = 0;
    }

    void selectAll(int size) {
        clear(size);
        for (int row = 0; row < size; row++) {
            rows[row] = row;
        }
        count = size;
    }
}
