package dev.skep.engine.function.aggregate;

import dev.skep.connector.DataType;
import dev.skep.engine.function.Accumulator;
import dev.skep.engine.function.BoundAggregate;
import dev.skep.engine.function.Invocation;
import dev.skep.engine.vector.LongVector;
import dev.skep.engine.vector.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongBinaryOperator;

/** Folds integers with AND, OR or exclusive OR. */
final class BitwiseAccumulator implements Accumulator {
    private final DataType type;
    private final LongBinaryOperator operator;
    private long[] values = {};
    private boolean[] empty = {};

    private BitwiseAccumulator(DataType type, LongBinaryOperator operator) {
        this.type = type;
        this.operator = operator;
    }

    static BoundAggregate bind(Invocation call) {
        DataType type = call.integer(0);
        LongBinaryOperator operator = switch (call.name()) {
            case "bit_and" -> (a, b) -> a & b;
            case "bit_or" -> (a, b) -> a | b;
            default -> (a, b) -> a ^ b;
        };
        return call.accumulates(type, () -> new BitwiseAccumulator(type, operator));
    }

    @Override
    public void ensureGroups(int groupCount) {
        int known = values.length;
        if (known < groupCount) {
            values = Arrays.copyOf(values, Math.max(groupCount, 2 * known));
            empty = Arrays.copyOf(empty, values.length);
            Arrays.fill(empty, known, empty.length, true);
        }
    }

    @Override
    public void add(List<Vector> arguments, int[] groups, int size) {
        LongVector input = arguments.get(0).asLongs();
        for (int row = 0; row < size; row++) {
            int group = groups[row];
            if (!input.isNull(row)) {
                values[group] =
                        empty[group] ? input.values()[row] : operator.applyAsLong(values[group], input.values()[row]);
                empty[group] = false;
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
        add(states, groups, size);
    }

    @Override
    public Vector results(int firstGroup, int count) {
        return new LongVector(
                type,
                count,
                Arrays.copyOfRange(values, firstGroup, firstGroup + count),
                Arrays.copyOfRange(empty, firstGroup, firstGroup + count));
    }

    @Override
    public long retainedBytes() {
        return (Long.BYTES + 1L) * values.length;
    }
}
