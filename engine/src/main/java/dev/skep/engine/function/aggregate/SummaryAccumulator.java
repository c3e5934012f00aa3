package dev.skep.engine.function.aggregate;

import static dev.skep.connector.DataType.BINARY;

import dev.skep.connector.DataType;
import dev.skep.engine.function.Accumulator;
import dev.skep.engine.vector.FlatVector;
import dev.skep.engine.vector.Vector;
import dev.skep.engine.vector.VectorBuilder;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Keeps a {@link Summary} of the first argument for each group that has had a value. */
final class SummaryAccumulator implements Accumulator {
    private static final int OBJECT_BYTES = 64;

    private final DataType type;
    private final Supplier<Summary> empty;
    private final List<@Nullable Summary> summaries = new ArrayList<>();
    private long retained;

    SummaryAccumulator(DataType type, Supplier<Summary> empty) {
        this.type = type;
        this.empty = empty;
    }

    @Override
    public void ensureGroups(int groupCount) {
        while (summaries.size() < groupCount) {
            summaries.add(null);
        }
    }

    @Override
    public void add(List<Vector> arguments, int[] groups, int size) {
        update(arguments.get(0).flatten(), groups, size, false);
    }

    @Override
    public List<DataType> stateTypes() {
        return List.of(BINARY);
    }

    @Override
    public List<Vector> states(int firstGroup, int count) {
        VectorBuilder out = VectorBuilder.of(BINARY);
        for (Summary summary : summaries.subList(firstGroup, firstGroup + count)) {
            out.appendObject(summary == null ? null : summary.state());
        }
        return List.of(out.build());
    }

    @Override
    public void merge(List<Vector> states, int[] groups, int size) {
        update(states.get(0).flatten(), groups, size, true);
    }

    @Override
    public Vector results(int firstGroup, int count) {
        VectorBuilder out = VectorBuilder.of(type);
        for (Summary summary : summaries.subList(firstGroup, firstGroup + count)) {
            (summary == null ? empty.get() : summary).appendResult(out);
        }
        return out.build();
    }

    @Override
    public long retainedBytes() {
        return retained + (long) Long.BYTES * summaries.size();
    }

    private void update(FlatVector values, int[] groups, int size, boolean merging) {
        for (int row = 0; row < size; row++) {
            if (values.isNull(row)) {
                continue;
            }
            Summary summary = summaries.get(groups[row]);
            if (summary == null) {
                summary = empty.get();
                summaries.set(groups[row], summary);
                retained += OBJECT_BYTES;
            } else {
                retained -= summary.retainedBytes();
            }
            if (merging) {
                summary.merge(ByteBuffer.wrap(values.asBytes().getBytes(row)));
            } else {
                summary.add(values, row);
            }
            retained += summary.retainedBytes();
        }
    }
}
