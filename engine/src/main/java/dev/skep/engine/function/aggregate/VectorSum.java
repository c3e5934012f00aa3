package dev.skep.engine.function.aggregate;

import dev.skep.engine.function.BoundAggregate;
import dev.skep.engine.function.Elements;
import dev.skep.engine.function.Invocation;
import dev.skep.engine.function.collection.EmbeddingFunctions;
import dev.skep.engine.vector.FlatVector;
import dev.skep.engine.vector.VectorBuilder;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** The sum or the mean of arrays of FLOAT, element by element. An array that holds a NULL is left out. */
final class VectorSum implements Summary {
    private final Invocation call;
    private double[] sums = {};
    private long count;

    private VectorSum(Invocation call) {
        this.call = call;
    }

    static BoundAggregate bind(Invocation call) {
        return call.requires(EmbeddingFunctions.TYPE)
                .accumulates(
                        EmbeddingFunctions.TYPE,
                        () -> new SummaryAccumulator(EmbeddingFunctions.TYPE, () -> new VectorSum(call)));
    }

    @Override
    public void add(FlatVector values, int slot) {
        Elements vector = Elements.of(values, slot);
        if (!vector.holdsNull()) {
            admit(vector.length(), 1);
            for (int i = 0; i < sums.length; i++) {
                sums[i] += vector.getDouble(i);
            }
        }
    }

    @Override
    public byte[] state() {
        byte[] state = new byte[Long.BYTES + Double.BYTES * sums.length];
        ByteBuffer.wrap(state).putLong(count).asDoubleBuffer().put(sums);
        return state;
    }

    @Override
    public void merge(ByteBuffer state) {
        long more = state.getLong();
        if (more > 0) {
            admit(state.remaining() / Double.BYTES, more);
            for (int i = 0; i < sums.length; i++) {
                sums[i] += state.getDouble();
            }
        }
    }

    @Override
    public void appendResult(VectorBuilder out) {
        double divisor = call.name().equals("vector_avg") ? (double) count : 1;
        out.appendObject(
                count == 0
                        ? null
                        : Arrays.stream(sums)
                                .mapToObj(sum -> (float) (sum / divisor))
                                .toList());
    }

    @Override
    public long retainedBytes() {
        return (long) Double.BYTES * sums.length;
    }

    private void admit(int dimensions, long vectors) {
        if (count == 0) {
            sums = new double[dimensions];
        }
        EmbeddingFunctions.checkDimensions(call, sums.length, dimensions);
        count += vectors;
    }
}
