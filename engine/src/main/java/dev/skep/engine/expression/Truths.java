package dev.skep.engine.expression;

import static dev.skep.connector.DataType.BOOLEAN;

import dev.skep.engine.vector.LongVector;
import dev.skep.engine.vector.Vector;
import java.util.Arrays;

/** A reusable column of conditions' results. */
final class Truths {
    private long[] values = {};
    private boolean[] nulls = {};
    private boolean anyNull;

    void fill(int size, boolean value) {
        if (values.length < size) {
            values = new long[size];
            nulls = new boolean[size];
        }
        Arrays.fill(values, 0, size, value ? 1 : 0);
        Arrays.fill(nulls, 0, size, false);
        anyNull = false;
    }

    void set(int row, boolean value) {
        values[row] = value ? 1 : 0;
        nulls[row] = false;
    }

    void setNull(int row) {
        nulls[row] = true;
        anyNull = true;
    }

    Vector build(int size) {
        return new LongVector(BOOLEAN, size, values, anyNull ? nulls : null);
    }
}
