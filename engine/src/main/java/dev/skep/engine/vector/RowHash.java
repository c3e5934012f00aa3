package dev.skep.engine.vector;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;

/** Hashes rows so that equal values hash alike in any encoding. The hashes are not Spark's, and are never stored. */
public final class RowHash {
    private static final long MULTIPLIER = 0x9E3779B97F4A7C15L;
    private static final long NULL_HASH = 0x5851F42D4C957F2DL;
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private RowHash() {}

    /** All bits of each hash are well mixed. */
    public static void hash(List<Vector> columns, int size, long[] hashesOut) {
        Arrays.fill(hashesOut, 0, size, 0);
        for (Vector column : columns) {
            if (column instanceof LongVector longs && longs.nulls() == null) {
                long[] values = longs.values();
                for (int row = 0; row < size; row++) {
                    hashesOut[row] = combine(hashesOut[row], values[row]);
                }
                continue;
            }
            for (int row = 0; row < size; row++) {
                hashesOut[row] = combine(hashesOut[row], value(column, row));
            }
        }
    }

    static long bytes(byte[] data, int start, int length) {
        long hash = length;
        int end = start + length;
        int at = start;
        for (; at + Long.BYTES <= end; at += Long.BYTES) {
            hash = combine(hash, (long) WORDS.get(data, at));
        }
        long tail = 0;
        for (; at < end; at++) {
            tail = (tail << 8) | (data[at] & 0xFF);
        }
        return combine(hash, tail);
    }

    static long combine(long hash, long value) {
        long mixed = (hash * 31 + value) * MULTIPLIER;
        mixed = (mixed ^ (mixed >>> 32)) * MULTIPLIER;
        return mixed ^ (mixed >>> 29);
    }

    private static long value(Vector vector, int row) {
        if (vector.isNull(row)) {
            return NULL_HASH;
        }
        FlatVector base = vector.base();
        int slot = vector.baseRow(row);
        if (base instanceof LongVector longs) {
            return longs.values()[slot];
        }
        if (base instanceof BytesVector strings) {
            return bytes(strings.data(), strings.starts()[slot], strings.lengths()[slot]);
        }
        if (base instanceof DoubleVector doubles) {
            return Ordering.orderedBits(doubles.values()[slot]);
        }
        if (base instanceof WideDecimalVector decimals) {
            return combine(decimals.high()[slot], decimals.low()[slot]);
        }
        if (base instanceof ArrayVector arrays) {
            return range(arrays.elements(), arrays.starts()[slot], arrays.lengths()[slot]);
        }
        if (base instanceof MapVector maps) {
            return range(maps.keys(), maps.starts()[slot], maps.lengths()[slot]);
        }
        long hash = 0;
        for (Vector field : ((StructVector) base).fields()) {
            hash = combine(hash, value(field, slot));
        }
        return hash;
    }

    private static long range(Vector elements, int start, int length) {
        long hash = length;
        for (int i = start; i < start + length; i++) {
            hash = combine(hash, value(elements, i));
        }
        return hash;
    }
}
