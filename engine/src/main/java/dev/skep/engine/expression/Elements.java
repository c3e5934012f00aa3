package dev.skep.engine.expression;

import dev.skep.connector.DataType;
import dev.skep.engine.error.Condition;
import dev.skep.engine.vector.ArrayVector;
import dev.skep.engine.vector.Vector;

/** The elements of a batch's arrays, laid end to end in the order of their rows. */
final class Elements {
    /** For each element: its row of the batch, and its slot in the arrays' vector of elements. */
    int[] rows = {};

    int[] slots = {};
    int count;

    /** For each row: its range of the elements, which is empty for a NULL. */
    int[] starts = {};

    int[] lengths = {};

    void list(ArrayVector arrays, int size) {
        if (starts.length < size) {
            starts = new int[size];
            lengths = new int[size];
        }
        long total = 0;
        for (int row = 0; row < size; row++) {
            lengths[row] = arrays.isNull(row) ? 0 : arrays.lengths()[row];
            total += lengths[row];
        }
        if (total > Integer.MAX_VALUE / 2) {
            throw Condition.LIMIT_EXCEEDED.error(
                    "The arrays of one batch have " + total + " elements, too many for a lambda.");
        }
        if (rows.length < total) {
            rows = new int[(int) total];
            slots = new int[(int) total];
        }
        count = 0;
        for (int row = 0; row < size; row++) {
            starts[row] = count;
            for (int i = 0; i < lengths[row]; i++) {
                rows[count] = row;
                slots[count++] = arrays.starts()[row] + i;
            }
        }
    }

    Vector values(ArrayVector arrays) {
        return arrays.elements().take(slots, count);
    }

    /** Arrays with these rows' ranges of other values. */
    Vector regroup(DataType type, Vector values, ArrayVector arrays, int size) {
        return new ArrayVector(type, size, values, starts, lengths, arrays.nulls());
    }
}
