package dev.skep.engine.function.aggregate;

import static dev.skep.connector.DataType.INT;

import dev.skep.connector.DataType;
import dev.skep.connector.DataType.ArrayType;
import dev.skep.engine.function.Accumulator;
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

    private final Chains chains = new Chains();

    CollectAccumulator(DataType element, boolean distinct) {
        type = new ArrayType(element);
        values = VectorBuilder.of(element);
        seen = distinct ? new GroupTable(List.of(INT, element)) : null;
    }

    @Override
    public void ensureGroups(int groupCount) {
        chains.ensureGroups(groupCount);
    }

    @Override
    public void add(List<Vector> arguments, int[] groups, int size) {
        Vector input = arguments.get(0);
        int[] rows = new int[size];
        Arrays.setAll(rows, row -> row);
        int count = seen == null ? size : seen.addNew(List.of(GroupTable.asVector(groups, size), input), size, rows);
        for (int i = 0; i < count; i++) {
            if (!input.isNull(rows[i])) {
                chains.link(groups[rows[i]]);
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
        Chains.Members members = Chains.members(states.get(0).asArrays(), groups, size);
        add(List.of(members.values()), members.groups(), members.groups().length);
    }

    @Override
    public Vector results(int firstGroup, int count) {
        return chains.lists(values.build(), firstGroup, count);
    }

    @Override
    public long retainedBytes() {
        return values.retainedBytes() + chains.retainedBytes() + (seen == null ? 0 : seen.retainedBytes());
    }
}
