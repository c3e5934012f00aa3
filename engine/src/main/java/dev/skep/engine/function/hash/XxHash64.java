package dev.skep.engine.function.hash;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import net.jpountz.xxhash.XXHash64;
import net.jpountz.xxhash.XXHashFactory;

/** XXH64, which takes a number as its little-endian bytes. */
public final class XxHash64 implements ValueHash {
    private final XXHash64 hash = XXHashFactory.safeInstance().hash64();
    private final ByteBuffer number = ByteBuffer.wrap(new byte[Long.BYTES]).order(ByteOrder.LITTLE_ENDIAN);

    @Override
    public long ofInt(int value, long seed) {
        return hash.hash(number.putInt(0, value), 0, Integer.BYTES, seed);
    }

    @Override
    public long ofLong(long value, long seed) {
        return hash.hash(number.putLong(0, value), 0, Long.BYTES, seed);
    }

    @Override
    public long ofBytes(byte[] data, int start, int length, long seed) {
        return hash.hash(data, start, length, seed);
    }
}
