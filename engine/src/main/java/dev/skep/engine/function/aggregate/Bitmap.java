package dev.skep.engine.function.aggregate;

import static dev.skep.connector.DataType.BIGINT;
import static dev.skep.connector.DataType.BINARY;

import dev.skep.engine.error.Condition;
import dev.skep.engine.function.BoundAggregate;
import dev.skep.engine.function.Invocation;
import dev.skep.engine.function.math.BitwiseFunctions;
import dev.skep.engine.vector.BytesVector;
import dev.skep.engine.vector.FlatVector;
import dev.skep.engine.vector.VectorBuilder;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** A set of bit positions, in Spark's layout. */
final class Bitmap implements Summary {
    private final boolean intersects;
    private final byte[] bits = new byte[BitwiseFunctions.BITMAP_BITS / Byte.SIZE];

    private Bitmap(boolean intersects) {
        this.intersects = intersects;
        Arrays.fill(bits, (byte) (intersects ? -1 : 0));
    }

    static BoundAggregate bind(Invocation call) {
        boolean intersects = call.name().equals("bitmap_and_agg");
        return call.takes(call.name().equals("bitmap_construct_agg") ? BIGINT : BINARY)
                .accumulates(BINARY, () -> new SummaryAccumulator(BINARY, () -> new Bitmap(intersects)));
    }

    @Override
    public void add(FlatVector values, int slot) {
        if (values instanceof BytesVector bitmaps) {
            merge(ByteBuffer.wrap(bitmaps.getBytes(slot)));
            return;
        }
        long position = values.getLong(slot);
        if (position < 0 || position >= BitwiseFunctions.BITMAP_BITS) {
            throw Condition.INVALID_ARRAY_INDEX.error(
                    "A bitmap has no position " + position + ". Use `bitmap_bit_position`.");
        }
        bits[(int) position / Byte.SIZE] |= (byte) (1 << (position % Byte.SIZE));
    }

    @Override
    public byte[] state() {
        return bits;
    }

    @Override
    public void merge(ByteBuffer state) {
        for (int i = 0; i < bits.length; i++) {
            byte other = state.hasRemaining() ? state.get() : 0;
            bits[i] = (byte) (intersects ? bits[i] & other : bits[i] | other);
        }
    }

    @Override
    public void appendResult(VectorBuilder out) {
        out.appendObject(bits);
    }

    @Override
    public long retainedBytes() {
        return bits.length;
    }
}
