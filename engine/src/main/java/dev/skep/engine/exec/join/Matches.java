package dev.skep.engine.exec.join;

import dev.skep.connector.DataType;
import dev.skep.engine.plan.Plan.JoinType;
import dev.skep.engine.vector.LongVector;
import dev.skep.engine.vector.Vector;

/** Which rows of one side have found a match. Flags are only ever set, so threads need no lock to share them. */
final class Matches {
    final boolean[] found;

    /** Where a mark's test was NULL for some match. */
    final boolean[] unknown;

    Matches(int size, JoinType type) {
        found = new boolean[size];
        unknown = new boolean[type == JoinType.MARK ? size : 0];
    }

    /** Lists those of some consecutive rows that are output by themselves, and returns their number. */
    int select(JoinType type, int first, int count, int[] rowsOut) {
        boolean wanted = type == JoinType.SEMI;
        int selected = 0;
        for (int row = first; row < first + count; row++) {
            rowsOut[selected] = row;
            selected += type == JoinType.MARK || found[row] == wanted ? 1 : 0;
        }
        return selected;
    }

    Vector marks(int[] rows, int count) {
        long[] values = new long[count];
        boolean[] nulls = new boolean[count];
        for (int i = 0; i < count; i++) {
            values[i] = found[rows[i]] ? 1 : 0;
            nulls[i] = unknown[rows[i]] && !found[rows[i]];
        }
        return new LongVector(DataType.BOOLEAN, count, values, nulls);
    }
}
