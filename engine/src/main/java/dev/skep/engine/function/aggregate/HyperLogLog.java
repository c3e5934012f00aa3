package dev.skep.engine.function.aggregate;

import static dev.skep.connector.DataType.BIGINT;
import static dev.skep.connector.DataType.DOUBLE;

import dev.skep.engine.function.BoundAggregate;
import dev.skep.engine.function.Invocation;
import dev.skep.engine.function.hash.HashFunctions;
import dev.skep.engine.function.hash.ValueHash;
import dev.skep.engine.function.hash.XxHash64;
import dev.skep.engine.vector.FlatVector;
import dev.skep.engine.vector.VectorBuilder;
import java.nio.ByteBuffer;
import java.util.Objects;

/** Estimates the number of distinct values, with the hash and the registers that Spark uses. */
final class HyperLogLog implements Summary {
    private static final double USUAL_DEVIATION = 0.05;
    private static final int FEWEST_BITS = 4;
    private static final int MOST_BITS = 24;

    private final ValueHash hash;
    private final int bits;

    /** For the hashes with each prefix, the longest run of zeros after it, plus 1. */
    private final byte[] registers;

    private HyperLogLog(ValueHash hash, int bits) {
        this.hash = hash;
        this.bits = bits;
        registers = new byte[1 << bits];
    }

    static BoundAggregate bind(Invocation call) {
        HashFunctions.checkHashable(call, call.type(0));
        double deviation = call.count() > 1
                ? (Double) Objects.requireNonNullElse(call.constant(1, DOUBLE).getObject(0), 0.0)
                : USUAL_DEVIATION;
        double bits = Math.ceil(2 * Math.log(1.106 / deviation) / Math.log(2));
        if (!(bits >= FEWEST_BITS && bits <= MOST_BITS)) {
            throw call.mismatch("VALUE_OUT_OF_RANGE", "the relative deviation must be between 0.0003 and 0.39");
        }
        return call.accumulates(BIGINT, () -> {
            ValueHash hash = new XxHash64();
            return new SummaryAccumulator(BIGINT, () -> new HyperLogLog(hash, (int) bits));
        });
    }

    @Override
    public void add(FlatVector values, int slot) {
        long value = hash.of(values, slot, ValueHash.SEED);
        raise(
                (int) (value >>> (Long.SIZE - bits)),
                Long.numberOfLeadingZeros((value << bits) | (1L << (bits - 1))) + 1);
    }

    @Override
    public byte[] state() {
        return registers;
    }

    @Override
    public void merge(ByteBuffer state) {
        for (int i = 0; i < registers.length; i++) {
            raise(i, state.get());
        }
    }

    /** While many registers are empty, their number is the better estimate. */
    @Override
    public void appendResult(VectorBuilder out) {
        double count = registers.length;
        double inverses = 0;
        int empty = 0;
        for (byte register : registers) {
            inverses += Math.scalb(1.0, -register);
            empty += register == 0 ? 1 : 0;
        }
        double estimate = 0.7213 / (1 + 1.079 / count) * count * count / inverses;
        out.appendObject(Math.round(empty > 0 && estimate <= 2.5 * count ? count * Math.log(count / empty) : estimate));
    }

    @Override
    public long retainedBytes() {
        return registers.length;
    }

    private void raise(int register, int rank) {
        registers[register] = (byte) Math.max(registers[register], rank);
    }
}
