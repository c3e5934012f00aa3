package dev.skep.engine.function.hash;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** MurmurHash3 of 32 bits, in Spark's variant: each byte after the last whole word counts as a word. */
public final class Murmur3 implements ValueHash {
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

    @Override
    public long ofInt(int value, long seed) {
        return finish(mix((int) seed, value), Integer.BYTES);
    }

    @Override
    public long ofLong(long value, long seed) {
        return finish(mix(mix((int) seed, (int) value), (int) (value >>> Integer.SIZE)), Long.BYTES);
    }

    @Override
    public long ofBytes(byte[] data, int start, int length, long seed) {
        int hash = (int) seed;
        int at = start;
        for (; at + Integer.BYTES <= start + length; at += Integer.BYTES) {
            hash = mix(hash, (int) WORDS.get(data, at));
        }
        for (; at < start + length; at++) {
            hash = mix(hash, data[at]);
        }
        return finish(hash, length);
    }

    private static int mix(int hash, int word) {
        return Integer.rotateLeft(hash ^ (Integer.rotateLeft(word * 0xcc9e2d51, 15) * 0x1b873593), 13) * 5 + 0xe6546b64;
    }

    private static int finish(int mixed, int length) {
        int hash = mixed ^ length;
        hash = (hash ^ (hash >>> 16)) * 0x85ebca6b;
        hash = (hash ^ (hash >>> 13)) * 0xc2b2ae35;
        return hash ^ (hash >>> 16);
    }
}
