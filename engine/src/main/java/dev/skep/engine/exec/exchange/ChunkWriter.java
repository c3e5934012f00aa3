package dev.skep.engine.exec.exchange;

import dev.skep.engine.vector.ArrayVector;
import dev.skep.engine.vector.BytesVector;
import dev.skep.engine.vector.FlatVector;
import dev.skep.engine.vector.Layout;
import dev.skep.engine.vector.MapVector;
import dev.skep.engine.vector.Vector;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Packs chosen rows of vectors into bytes, for {@link ChunkReader}. Integers are stored as offsets from the chunk's
 * least, in as few whole bytes as its range needs.
 */
final class ChunkWriter {
    static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    /** Every value is written and read as a whole long, so a buffer needs this much room past its last byte. */
    static final int PADDING = Long.BYTES;

    private byte[] bytes = {};
    private int size;
    private long[] scratch = {};

    byte[] bytes() {
        return bytes;
    }

    int size() {
        return size;
    }

    void reset() {
        size = 0;
    }

    /** Writes the rows {@code rows[from]} to {@code rows[from + count - 1]}. */
    void write(FlatVector vector, int[] rows, int from, int count) {
        if (scratch.length < count) {
            scratch = new long[Math.max(count, 2 * scratch.length)];
        }
        writeNulls(vector.nulls(), rows, from, count);
        switch (Layout.of(vector.type())) {
            case LONG -> writeLongs(vector.asLongs().values(), rows, from, count);
            case DOUBLE -> writeDoubles(vector.asDoubles().values(), rows, from, count);
            case WIDE_DECIMAL -> {
                writeLongs(vector.asWideDecimals().high(), rows, from, count);
                writeLongs(vector.asWideDecimals().low(), rows, from, count);
            }
            case BYTES -> writeBytes(vector.asBytes(), rows, from, count);
            case ARRAY -> {
                ArrayVector arrays = vector.asArrays();
                writeRanges(List.of(arrays.elements()), arrays.starts(), arrays.lengths(), rows, from, count);
            }
            case MAP -> {
                MapVector maps = vector.asMaps();
                writeRanges(List.of(maps.keys(), maps.values()), maps.starts(), maps.lengths(), rows, from, count);
            }
            case STRUCT -> vector.asStructs().fields().forEach(field -> write(field.flatten(), rows, from, count));
        }
    }

    private void writeNulls(boolean @Nullable [] nulls, int[] rows, int from, int count) {
        reserve(1 + count);
        int any = 0;
        for (int i = 0; nulls != null && i < count; i++) {
            int flag = nulls[rows[from + i]] ? 1 : 0;
            bytes[size + 1 + i] = (byte) flag;
            any |= flag;
        }
        bytes[size] = (byte) any;
        size += 1 + any * count;
    }

    private void writeLongs(long[] values, int[] rows, int from, int count) {
        long[] gathered = scratch;
        for (int i = 0; i < count; i++) {
            gathered[i] = values[rows[from + i]];
        }
        pack(count);
    }

    private void writeDoubles(double[] values, int[] rows, int from, int count) {
        long[] gathered = scratch;
        for (int i = 0; i < count; i++) {
            gathered[i] = Double.doubleToRawLongBits(values[rows[from + i]]);
        }
        pack(count);
    }

    private int writeLengths(int[] lengths, int[] rows, int from, int count) {
        long[] gathered = scratch;
        int total = 0;
        for (int i = 0; i < count; i++) {
            int length = lengths[rows[from + i]];
            gathered[i] = length;
            total += length;
        }
        pack(count);
        return total;
    }

    private void writeBytes(BytesVector strings, int[] rows, int from, int count) {
        int[] starts = strings.starts();
        int[] lengths = strings.lengths();
        byte[] data = strings.data();
        reserve(writeLengths(lengths, rows, from, count));
        byte[] out = bytes;
        int at = size;
        for (int i = 0; i < count; i++) {
            int row = rows[from + i];
            System.arraycopy(data, starts[row], out, at, lengths[row]);
            at += lengths[row];
        }
        size = at;
    }

    private void writeRanges(List<Vector> children, int[] starts, int[] lengths, int[] rows, int from, int count) {
        int[] childRows = new int[writeLengths(lengths, rows, from, count)];
        int next = 0;
        for (int i = 0; i < count; i++) {
            int row = rows[from + i];
            for (int element = 0; element < lengths[row]; element++) {
                childRows[next++] = starts[row] + element;
            }
        }
        children.forEach(child -> write(child.flatten(), childRows, 0, childRows.length));
    }

    private void pack(int count) {
        long[] values = scratch;
        long least = Long.MAX_VALUE;
        long most = Long.MIN_VALUE;
        for (int i = 0; i < count; i++) {
            long value = values[i];
            least = Math.min(least, value);
            most = Math.max(most, value);
        }
        int width = (Long.SIZE + 7 - Long.numberOfLeadingZeros(most - least)) / Byte.SIZE;
        reserve(1 + Long.BYTES + count * width);
        byte[] out = bytes;
        out[size] = (byte) width;
        LONGS.set(out, size + 1, least);
        int at = size + 1 + Long.BYTES;
        for (int i = 0; i < count; i++) {
            LONGS.set(out, at + i * width, values[i] - least);
        }
        size = at + count * width;
    }

    private void reserve(int more) {
        int needed = Math.addExact(size, more + PADDING);
        if (needed > bytes.length) {
            bytes = Arrays.copyOf(bytes, Math.max(needed, bytes.length + (bytes.length >> 1)));
        }
    }
}
