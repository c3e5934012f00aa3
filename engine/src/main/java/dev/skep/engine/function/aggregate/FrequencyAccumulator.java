package dev.skep.engine.function.aggregate;

import static dev.skep.connector.DataType.BIGINT;
import static dev.skep.connector.DataType.INT;

import dev.skep.connector.DataType;
import dev.skep.connector.DataType.ArrayType;
import dev.skep.connector.DataType.StructType;
import dev.skep.connector.Field;
import dev.skep.engine.error.Condition;
import dev.skep.engine.function.Accumulator;
import dev.skep.engine.vector.ConstantVector;
import dev.skep.engine.vector.GroupTable;
import dev.skep.engine.vector.LongVector;
import dev.skep.engine.vector.StructVector;
import dev.skep.engine.vector.Vector;
import java.util.Arrays;
import java.util.List;

/** Counts each group's distinct values. A result is an array of structs, each of an item and its count. */
final class FrequencyAccumulator implements Accumulator {
    private final DataType entry;
    private final boolean weighted;
    private final GroupTable pairs;
    private final Chains chains = new Chains();
    private long[] counts = {};
    private int[] pairOf = {};

    /** If it is weighted, the last argument says how often each row counts. */
    FrequencyAccumulator(DataType item, boolean weighted) {
        entry = entryType(item);
        this.weighted = weighted;
        pairs = new GroupTable(List.of(INT, item));
    }

    static DataType entryType(DataType item) {
        return new StructType(List.of(new Field("item", item), new Field("count", BIGINT)));
    }

    @Override
    public void ensureGroups(int groupCount) {
        chains.ensureGroups(groupCount);
    }

    @Override
    public void add(List<Vector> arguments, int[] groups, int size) {
        count(
                arguments.get(0),
                weighted ? arguments.get(arguments.size() - 1) : ConstantVector.of(BIGINT, 1L, size),
                groups,
                size);
    }

    @Override
    public List<DataType> stateTypes() {
        return List.of(new ArrayType(entry));
    }

    @Override
    public List<Vector> states(int firstGroup, int count) {
        return List.of(results(firstGroup, count));
    }

    @Override
    public void merge(List<Vector> states, int[] groups, int size) {
        Chains.Members members = Chains.members(states.get(0).asArrays(), groups, size);
        List<Vector> fields = members.values().asStructs().fields();
        count(fields.get(0), fields.get(1), members.groups(), members.groups().length);
    }

    /** NULL is an item too, and an item may have the count 0. */
    @Override
    public Vector results(int firstGroup, int count) {
        int size = chains.size();
        return chains.lists(
                new StructVector(
                        entry, size, List.of(pairs.keys().get(1), new LongVector(BIGINT, size, counts, null)), null),
                firstGroup,
                count);
    }

    @Override
    public long retainedBytes() {
        return pairs.retainedBytes() + chains.retainedBytes() + (long) Long.BYTES * counts.length;
    }

    private void count(Vector items, Vector weights, int[] groups, int size) {
        if (pairOf.length < size) {
            pairOf = new int[size];
        }
        pairs.assign(List.of(GroupTable.asVector(groups, size), items), size, pairOf);
        if (counts.length < pairs.size()) {
            counts = Arrays.copyOf(counts, Math.max(pairs.size(), 2 * counts.length));
        }
        for (int row = 0; row < size; row++) {
            long weight = weights.isNull(row) ? 0 : weights.getLong(row);
            if (pairOf[row] == chains.size()) {
                chains.link(groups[row]);
            }
            counts[pairOf[row]] += weight;
            if ((weight | counts[pairOf[row]]) < 0) {
                throw Condition.NUMERIC_VALUE_OUT_OF_RANGE.error(
                        "The frequency " + weight + " is negative, or makes a count overflow.");
            }
        }
    }
}
