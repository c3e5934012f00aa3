package dev.skep.engine.exec;

import dev.skep.connector.DataType;
import dev.skep.engine.expression.Expression;
import dev.skep.engine.expression.Expression.ColumnRef;
import dev.skep.engine.expression.Projection;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.plan.Plan.SortKey;
import dev.skep.engine.vector.Batch;
import dev.skep.engine.vector.Ordering;
import dev.skep.engine.vector.Vector;
import java.util.ArrayList;
import java.util.List;

/** The order of a sort's rows. These hold the input's columns, and then the keys that are not among those. */
final class SortOrder {
    private final List<ColumnRef> layout;
    private final List<SortKey> keys;
    private final List<Expression> columns;
    private final int[] keyColumns;

    SortOrder(Plan.Sort node) {
        layout = node.input().output();
        keys = node.keys();
        columns = new ArrayList<>(layout);
        keyColumns = new int[keys.size()];
        for (int i = 0; i < keyColumns.length; i++) {
            Expression key = keys.get(i).expression();
            if (!columns.contains(key)) {
                columns.add(key);
            }
            keyColumns[i] = columns.indexOf(key);
        }
    }

    List<DataType> types() {
        return columns.stream().map(Expression::type).toList();
    }

    int inputWidth() {
        return layout.size();
    }

    /** Adds the keys to input rows. */
    Projection newProjection() {
        return new Projection(columns, layout);
    }

    int compare(Batch left, int leftRow, Batch right, int rightRow) {
        for (int i = 0; i < keyColumns.length; i++) {
            Vector a = left.column(keyColumns[i]);
            Vector b = right.column(keyColumns[i]);
            int order = Ordering.compare(a, leftRow, b, rightRow);
            if (order != 0) {
                boolean reversed = (a.isNull(leftRow) || b.isNull(rightRow))
                        ? !keys.get(i).nullsFirst()
                        : keys.get(i).descending();
                return reversed ? -order : order;
            }
        }
        return 0;
    }

    /** The rows' positions in order; equal rows keep theirs. */
    int[] sort(Batch rows) {
        int size = rows.size();
        long[] prefixes = new long[size];
        int[] positions = new int[size];
        for (int row = 0; row < size; row++) {
            prefixes[row] = prefix(rows, row);
            positions[row] = row;
        }
        long[] mergedPrefixes = new long[size];
        int[] mergedPositions = new int[size];
        for (int width = 1; width < size; width *= 2) {
            for (int from = 0; from < size; from += 2 * width) {
                int middle = Math.min(size, from + width);
                int end = Math.min(size, middle + width);
                for (int at = from, left = from, right = middle; at < end; at++) {
                    boolean takesLeft = right == end
                            || (left < middle
                                    && (prefixes[left] == prefixes[right]
                                            ? compare(rows, positions[left], rows, positions[right]) <= 0
                                            : prefixes[left] < prefixes[right]));
                    int taken = takesLeft ? left++ : right++;
                    mergedPrefixes[at] = prefixes[taken];
                    mergedPositions[at] = positions[taken];
                }
            }
            System.arraycopy(mergedPrefixes, 0, prefixes, 0, size);
            System.arraycopy(mergedPositions, 0, positions, 0, size);
        }
        return positions;
    }

    /** A long made of the first key. Rows whose prefixes differ are ordered as those are. */
    private long prefix(Batch rows, int row) {
        Vector column = rows.column(keyColumns[0]);
        if (column.isNull(row)) {
            return keys.get(0).nullsFirst() ? Long.MIN_VALUE : Long.MAX_VALUE;
        }
        long prefix = Ordering.prefix(column.base(), column.baseRow(row));
        return keys.get(0).descending() ? ~prefix : prefix;
    }
}
