package dev.skep.engine.function.value;

import dev.skep.engine.error.Checkpoint;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Counts and finds characters in a range of UTF-8 bytes. */
public final class Utf8 {
    private static final int LONG_COMPARISON = 1024;
    private static final long EACH_BYTE = 0x0101010101010101L;
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private Utf8() {}

    public static int count(byte[] data, int from, int end) {
        int characters = 0;
        for (int at = from; at < end; at++) {
            characters += continues(data[at]) ? 0 : 1;
        }
        return characters;
    }

    /** The position after so many characters, or {@code end}. */
    public static int skip(byte[] data, int from, int end, long characters) {
        int at = from;
        for (long left = characters; left > 0 && at < end; left--) {
            do {
                at++;
            } while (at < end && continues(data[at]));
        }
        return at;
    }

    /** The position at which the last character starts. */
    public static int lastCharacter(byte[] data, int from, int end) {
        int at = end - 1;
        while (at > from && continues(data[at])) {
            at--;
        }
        return at;
    }

    /** The position of the first occurrence of some bytes, or -1. */
    public static int find(byte[] data, int from, int end, byte[] wanted, int wantedFrom, int wantedLength) {
        if (wantedLength == 0) {
            return from <= end ? from : -1;
        }
        int wantedEnd = wantedFrom + wantedLength;
        long firsts = (wanted[wantedFrom] & 0xFFL) * EACH_BYTE;
        long lasts = (wanted[wantedEnd - 1] & 0xFFL) * EACH_BYTE;
        int at = from;
        // Tests eight positions at once for the first and the last byte. A word may reach past the end of the text.
        for (; at + wantedLength <= end && at + wantedLength + Long.BYTES <= data.length; at += Long.BYTES) {
            long differences =
                    ((long) WORDS.get(data, at) ^ firsts) | ((long) WORDS.get(data, at + wantedLength - 1) ^ lasts);
            for (long hits = (differences - EACH_BYTE) & ~differences & (EACH_BYTE << 7); hits != 0; hits &= hits - 1) {
                int hit = at + (Long.numberOfTrailingZeros(hits) >> 3);
                if (hit + wantedLength <= end
                        && Arrays.equals(data, hit, hit + wantedLength, wanted, wantedFrom, wantedEnd)) {
                    return hit;
                }
                if (wantedLength > LONG_COMPARISON) {
                    Checkpoint.look();
                }
            }
        }
        for (; at + wantedLength <= end; at++) {
            if (data[at] == wanted[wantedFrom]
                    && Arrays.equals(data, at, at + wantedLength, wanted, wantedFrom, wantedEnd)) {
                return at;
            }
        }
        return -1;
    }

    private static boolean continues(byte value) {
        return (value & 0xC0) == 0x80;
    }
}
