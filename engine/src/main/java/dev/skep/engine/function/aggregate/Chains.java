package dev.skep.engine.function.aggregate;

import dev.skep.connector.DataType.ArrayType;
import dev.skep.engine.vector.ArrayVector;
import dev.skep.engine.vector.FlatVector;
import dev.skep.engine.vector.Vector;
import java.util.Arrays;

/** Which entries of one growing vector belong to which group, in the order in which they came. */
final class Chains {
    /** The elements of many groups' arrays, side by side with their groups. */
    record Members(Vector values, int[] groups) {}

    private int[] previous = {};
    private int[] lastOf = {};
    private int[] lengths = {};
    private int size;

    static Members members(ArrayVector lists, int[] groups, int size) {
        int total = Arrays.stream(lists.lengths(), 0, size).sum();
        int[] elements = new int[total];
        int[] elementGroups = new int[total];
        int at = 0;
        for (int row = 0; row < size; row++) {
            for (int i = 0; i < lists.lengths()[row]; i++) {
                elements[at] = lists.starts()[row] + i;
                elementGroups[at++] = groups[row];
            }
        }
        return new Members(lists.elements().take(elements, total), elementGroups);
    }

    void ensureGroups(int groupCount) {
        if (lengths.length < groupCount) {
            lengths = Arrays.copyOf(lengths, Math.max(groupCount, 2 * lengths.length));
            lastOf = Arrays.copyOf(lastOf, lengths.length);
        }
    }

    int size() {
        return size;
    }

    /** Adds the vector's next entry to a group. */
    void link(int group) {
        if (size == previous.length) {
            previous = Arrays.copyOf(previous, 2 * size + 2);
        }
        previous[size] = lastOf[group];
        lastOf[group] = size++;
        lengths[group]++;
    }

    /** An array of each group's entries. */
    ArrayVector lists(FlatVector entries, int firstGroup, int count) {
        int[] listLengths = Arrays.copyOfRange(lengths, firstGroup, firstGroup + count);
        int[] starts = new int[count];
        int[] elements = new int[Arrays.stream(listLengths).sum()];
        for (int i = 0; i < count; i++) {
            starts[i] = i == 0 ? 0 : starts[i - 1] + listLengths[i - 1];
            int entry = lastOf[firstGroup + i];
            for (int at = starts[i] + listLengths[i] - 1; at >= starts[i]; at--) {
                elements[at] = entry;
                entry = previous[entry];
            }
        }
        return new ArrayVector(
                new ArrayType(entries.type()),
                count,
                entries.take(elements, elements.length),
                starts,
                listLengths,
                null);
    }

    long retainedBytes() {
        return Integer.BYTES * (previous.length + 2L * lengths.length);
    }
}
