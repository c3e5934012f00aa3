package dev.skep.engine.function.math;

import dev.skep.engine.function.hash.Murmur3;
import java.util.Random;

/** The generator that Spark uses, so that a seed gives Spark's numbers. */
final class XorShiftRandom extends Random {
    private static final long serialVersionUID = 1L;
    private static final int SCRAMBLE_SEED = 0x3c074a61;

    private long state;

    XorShiftRandom(long seed) {
        Murmur3 murmur = new Murmur3();
        long low = murmur.ofLong(Long.reverseBytes(seed), SCRAMBLE_SEED);
        state = (murmur.ofLong(Long.reverseBytes(seed), low) << Integer.SIZE) | (low & 0xFFFFFFFFL);
    }

    @Override
    protected int next(int bits) {
        state ^= state << 21;
        state ^= state >>> 35;
        state ^= state << 4;
        return (int) (state & ((1L << bits) - 1));
    }
}
