package dev.skep.engine.format.parquet;

import java.util.Arrays;

/** The levels or dictionary ids of a page. */
final class IntList {
    private int[] values = {};
    private int size;

    int[] values() {
        return values;
    }

    int size() {
        return size;
    }

    void clear() {
        size = 0;
    }

    /** Adds slots for the caller to fill, and returns the first one's position. */
    int extend(int count) {
        if (size + count > values.length) {
            values = Arrays.copyOf(values, Math.max(size + count, values.length * 2));
        }
        size += count;
        return size - count;
    }

    void add(int value) {
        int at = extend(1);
        values[at] = value;
    }

    void addAll(int[] source, int from, int count) {
        int at = extend(count);
        System.arraycopy(source, from, values, at, count);
    }

    void repeat(int value, int count) {
        int at = extend(count);
        Arrays.fill(values, at, size, value);
    }
}
