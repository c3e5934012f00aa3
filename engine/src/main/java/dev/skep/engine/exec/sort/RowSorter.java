package dev.skep.engine.exec.sort;

import dev.skep.engine.plan.Plan.SortKey;
import dev.skep.engine.vector.BytesVector;
import dev.skep.engine.vector.DoubleVector;
import dev.skep.engine.vector.FlatVector;
import dev.skep.engine.vector.Layout;
import dev.skep.engine.vector.LongVector;
import dev.skep.engine.vector.Ordering;
import dev.skep.engine.vector.WideDecimalVector;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** A stable sort of positions: a radix sort by one long's worth of the keys, and then of each tie by the next. */
final class RowSorter {
    static final int BYTES_PER_ROW = 2 * (Long.BYTES + Integer.BYTES);

    private static final int FEWEST_FOR_RADIX = 64;

    /** Ties that outlast so many words are settled by comparing rows, which needs no deep stack. */
    private static final int MOST_WORDS = 48;

    /** The last byte of a string's word says how many bytes were left, up to one more than the word holds. */
    private static final int BYTES_PER_WORD = Long.BYTES - 1;

    private final List<SortKey> keys;
    private final List<FlatVector> columns;
    private final int[] positions;
    private final long[] words;
    private final int[] sparePositions;
    private final long[] spareWords;
    private final int[] counts = new int[1 << 11];

    RowSorter(List<SortKey> keys, List<FlatVector> columns, int size) {
        this.keys = keys;
        this.columns = columns;
        positions = IntStream.range(0, size).toArray();
        words = new long[size];
        sparePositions = new int[size];
        spareWords = new long[size];
    }

    int[] sort() {
        byKey(0, positions.length, 0, 0);
        return positions;
    }

    private void byKey(int from, int to, int key, int depth) {
        if (to - from < 2 || key == keys.size()) {
            return;
        }
        FlatVector column = columns.get(key);
        if (depth >= MOST_WORDS || !Layout.childTypes(column.type()).isEmpty()) {
            byComparing(from, to, key);
            return;
        }
        boolean nullsFirst = keys.get(key).nullsFirst();
        int split = column.nulls() == null ? (nullsFirst ? from : to) : splitOffNulls(from, to, column, nullsFirst);
        byKey(nullsFirst ? from : split, nullsFirst ? split : to, key + 1, depth + 1);
        byWord(nullsFirst ? split : from, nullsFirst ? to : split, key, 0, depth);
    }

    private int splitOffNulls(int from, int to, FlatVector column, boolean nullsFirst) {
        int front = from;
        int back = 0;
        for (int i = from; i < to; i++) {
            if (column.isNull(positions[i]) == nullsFirst) {
                positions[front++] = positions[i];
            } else {
                sparePositions[back++] = positions[i];
            }
        }
        System.arraycopy(sparePositions, 0, positions, front, back);
        return front;
    }

    private void byWord(int from, int to, int key, int word, int depth) {
        if (depth >= MOST_WORDS) {
            byComparing(from, to, key);
            return;
        }
        FlatVector column = columns.get(key);
        long flip = keys.get(key).descending() ? -1 : 0;
        for (int i = from; i < to; i++) {
            words[i] = wordOf(column, positions[i], word) ^ flip;
        }
        sortWords(from, to);
        for (int start = from, end; start < to; start = end) {
            long tied = words[start];
            end = start + 1;
            while (end < to && words[end] == tied) {
                end++;
            }
            boolean goesOn = column instanceof BytesVector
                    ? ((tied ^ flip) & 0xFF) > BYTES_PER_WORD
                    : (column instanceof WideDecimalVector && word == 0);
            if (goesOn && end - start > 1) {
                byWord(start, end, key, word + 1, depth + 1);
            } else {
                byKey(start, end, key + 1, depth + 1);
            }
        }
    }

    private static long wordOf(FlatVector column, int row, int word) {
        if (column instanceof LongVector longs) {
            return longs.values()[row];
        }
        if (column instanceof DoubleVector doubles) {
            return Ordering.orderedBits(doubles.values()[row]);
        }
        if (column instanceof WideDecimalVector decimals) {
            return word == 0 ? decimals.high()[row] : decimals.low()[row] ^ Long.MIN_VALUE;
        }
        BytesVector strings = (BytesVector) column;
        int start = strings.starts()[row] + word * BYTES_PER_WORD;
        int left = strings.lengths()[row] - word * BYTES_PER_WORD;
        long bits = Math.min(left, BYTES_PER_WORD + 1);
        for (int i = 0; i < Math.min(left, BYTES_PER_WORD); i++) {
            bits |= (strings.data()[start + i] & 0xFFL) << (Byte.SIZE * (BYTES_PER_WORD - i));
        }
        return bits ^ Long.MIN_VALUE;
    }

    private void sortWords(int from, int to) {
        if (to - from < FEWEST_FOR_RADIX) {
            insertWords(from, to);
            return;
        }
        long least = words[from];
        long greatest = least;
        boolean sorted = true;
        for (int i = from + 1; i < to; i++) {
            sorted &= words[i - 1] <= words[i];
            least = Math.min(least, words[i]);
            greatest = Math.max(greatest, words[i]);
        }
        int bits = sorted ? 0 : Long.SIZE - Long.numberOfLeadingZeros(greatest - least);
        int digitBits = to - from < counts.length ? Byte.SIZE : Integer.numberOfTrailingZeros(counts.length);
        for (int shift = 0; shift < bits; shift += digitBits) {
            byDigit(from, to, least, shift, (1 << digitBits) - 1);
        }
    }

    private void byDigit(int from, int to, long least, int shift, int mask) {
        Arrays.fill(counts, 0, mask + 1, 0);
        for (int i = from; i < to; i++) {
            counts[(int) ((words[i] - least) >>> shift) & mask]++;
        }
        for (int digit = 0, start = 0; digit <= mask; digit++) {
            int count = counts[digit];
            counts[digit] = start;
            start += count;
        }
        for (int i = from; i < to; i++) {
            int at = counts[(int) ((words[i] - least) >>> shift) & mask]++;
            spareWords[at] = words[i];
            sparePositions[at] = positions[i];
        }
        System.arraycopy(spareWords, 0, words, from, to - from);
        System.arraycopy(sparePositions, 0, positions, from, to - from);
    }

    private void insertWords(int from, int to) {
        for (int i = from + 1; i < to; i++) {
            long word = words[i];
            int position = positions[i];
            int at = i;
            for (; at > from && words[at - 1] > word; at--) {
                words[at] = words[at - 1];
                positions[at] = positions[at - 1];
            }
            words[at] = word;
            positions[at] = position;
        }
    }

    /** A merge sort by this key and those after it. */
    private void byComparing(int from, int to, int key) {
        if (to - from < 2) {
            return;
        }
        int middle = (from + to) >>> 1;
        byComparing(from, middle, key);
        byComparing(middle, to, key);
        System.arraycopy(positions, from, sparePositions, from, middle - from);
        for (int at = from, left = from, right = middle; left < middle; at++) {
            boolean takesLeft = right == to || compare(sparePositions[left], positions[right], key) <= 0;
            positions[at] = takesLeft ? sparePositions[left++] : positions[right++];
        }
    }

    private int compare(int left, int right, int firstKey) {
        int order = 0;
        for (int key = firstKey; order == 0 && key < keys.size(); key++) {
            order = SortOrder.compare(keys.get(key), columns.get(key), left, columns.get(key), right);
        }
        return order;
    }
}
