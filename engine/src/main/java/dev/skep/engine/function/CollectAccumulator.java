package dev.skep.engine.function;

import static dev.skep.connector.DataType.INT;

import dev.skep.connector.DataType;
import dev.skep.connector.DataType.ArrayType;
import dev.skep.engine.vector.ArrayVector;
import dev.skep.engine.vector.GroupTable;
import dev.skep.engine.vector.Vector;
import dev.skep.engine.vector.VectorBuilder;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Collects each group's values in the order in which they come, as a chain through one vector. */
final class CollectAccumulator implements Accumulator {
    private final ArrayType type;
    private final VectorBuilder values;
    /** The pairs of group and value so far, if only distinct values are wanted. */
    private final @Nullable GroupTable seen;

    private int[] previous = {};
    private int[] lastOf = {};
    private int[] lengths = {};

    CollectAccumulator(DataType element, boolean distinct) {
        type = new ArrayType(element);
        values = VectorBuilder.of(element);
        seen = distinct ? new GroupTable(List.of(INT, element)) : null;
    }

    @Override
    public void ensureGroups(int groupCount) {
        if (lengths.length < groupCount) {
            lengths = Arrays.copyOf(lengths, Math.max(groupCount, 2 * lengths.length));
            lastOf = Arrays.copyOf(lastOf, lengths.length);
        }
    }

    @Override
    public void add(List<Vector> arguments, int[] groups, int size) {
        Vector input = arguments.get(0);
        int[] rows = new int[size];
        Arrays.setAll(rows, row -> row);
        int count = seen == null ? size : seen.addNew(List.of(GroupTable.asVector(groups, size), input), size, rows);
        for (int i = 0; i < count; i++) {
            if (!input.isNull(rows[i])) {
                link(groups[rows[i]]);
                values.append(input, rows[i]);
            }
        }
    }

    @Override
    public List<DataType> stateTypes() {
        return List.of(type);
    }

    @Override
    public List<Vector> states(int firstGroup, int count) {
        return List.of(results(firstGroup, count));
    }

    @Override
    public void merge(List<Vector> states, int[] groups, int size) {
        ArrayVector lists = states.get(0).asArrays();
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
        add(List.of(lists.elements().take(elements, total)), elementGroups, total);
    }

    @Override
    public Vector results(int firstGroup, int count) {
        int[] resultLengths = Arrays.copyOfRange(lengths, firstGroup, firstGroup + count);
        int[] starts = new int[count];
        int[] elements = new int[Arrays.stream(resultLengths).sum()];
        for (int i = 0; i < count; i++) {
            starts[i] = i == 0 ? 0 : starts[i - 1] + resultLengths[i - 1];
            int value = lastOf[firstGroup + i];
            for (int at = starts[i] + resultLengths[i] - 1; at >= starts[i]; at--) {
                elements[at] = value;
                value = previous[value];
            }
        }
        return new ArrayVector(
                type, count, values.build().take(elements, elements.length), starts, resultLengths, null);
    }

    @Override
    public long retainedBytes() {
        return values.retainedBytes()
                + Integer.BYTES * (previous.length + 2L * lengths.length)
                + (seen == null ? 0 : seen.retainedBytes());
    }

    /** Adds the value that is appended next to a group's chain. */
    private void link(int group) {
        int value = values.size();
        if (value == previous.length) {
            previous = Arrays.copyOf(previous, 2 * value + 2);
        }
        previous[value] = lastOf[group];
        lastOf[group] = value;
        lengths[group]++;
    }
}
