package dev.skep.engine.expression;

import dev.skep.engine.error.Condition;
import dev.skep.engine.vector.ArrayVector;
import dev.skep.engine.vector.Batch;
import dev.skep.engine.vector.LongVector;
import dev.skep.engine.vector.Vector;
import java.util.List;

/** array_sort: a stable merge sort in which each evaluation of the comparator advances every merge of a pass. */
final class ArraySort implements Evaluator {
    /** A merge takes five ints: its batch row, then where its left run is and ends, and where its right run is and ends. */
    private static final int STRIDE = 5;

    private final Evaluator array;
    private final LambdaBody comparator;
    private final Elements elements = new Elements();
    private int[] merges = {};
    private int[] merged = {};
    private int[] rows = {};
    private int[] lefts = {};
    private int[] rights = {};

    ArraySort(Evaluator array, LambdaBody comparator) {
        this.array = array;
        this.comparator = comparator;
    }

    @Override
    public Vector evaluate(Batch batch) {
        ArrayVector arrays = array.evaluate(batch).asArrays();
        elements.list(arrays, batch.size());
        if (merged.length < elements.count) {
            merged = new int[elements.count];
            int most = elements.count / 2;
            merges = new int[most * STRIDE];
            rows = new int[most];
            lefts = new int[most];
            rights = new int[most];
        }
        for (int width = 1, open = plan(width, batch.size()); open > 0; width *= 2, open = plan(width, batch.size())) {
            System.arraycopy(elements.slots, 0, merged, 0, elements.count);
            while (open > 0) {
                open = advance(open, arrays.elements(), batch);
            }
            System.arraycopy(merged, 0, elements.slots, 0, elements.count);
        }
        return elements.regroup(arrays.type(), elements.values(arrays), arrays, batch.size());
    }

    /** Pairs the sorted runs of a width, and returns the number of pairs. */
    private int plan(int width, int size) {
        int at = 0;
        for (int row = 0; row < size; row++) {
            int end = elements.starts[row] + elements.lengths[row];
            for (int left = elements.starts[row]; left + width < end; left += 2 * width) {
                merges[at++] = row;
                merges[at++] = left;
                merges[at++] = left + width;
                merges[at++] = left + width;
                merges[at++] = Math.min(left + 2 * width, end);
            }
        }
        return at / STRIDE;
    }

    /** Moves one element of each merge, and returns how many merges go on. */
    private int advance(int open, Vector values, Batch batch) {
        int[] slots = elements.slots;
        for (int i = 0; i < open; i++) {
            rows[i] = merges[i * STRIDE];
            lefts[i] = slots[merges[i * STRIDE + 1]];
            rights[i] = slots[merges[i * STRIDE + 3]];
        }
        LongVector signs = comparator
                .evaluate(List.of(values.take(rights, open), values.take(lefts, open)), batch, rows, open)
                .asLongs();
        int stillOpen = 0;
        for (int i = 0; i < open; i++) {
            if (signs.isNull(i)) {
                throw Condition.INVALID_PARAMETER_VALUE.error(
                        "The comparator of array_sort gave NULL. It must give a number for every pair.");
            }
            int at = i * STRIDE;
            int leftEnd = merges[at + 2];
            int target = merges[at + 1] + merges[at + 3] - leftEnd;
            merged[target] = slots[merges[signs.values()[i] < 0 ? at + 3 : at + 1]++];
            if (merges[at + 3] == merges[at + 4]) {
                System.arraycopy(slots, merges[at + 1], merged, target + 1, leftEnd - merges[at + 1]);
            } else if (merges[at + 1] < leftEnd) {
                System.arraycopy(merges, at, merges, stillOpen++ * STRIDE, STRIDE);
            }
        }
        return stillOpen;
    }
}
