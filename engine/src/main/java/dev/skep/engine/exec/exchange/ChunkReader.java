package dev.skep.engine.exec.exchange;

import dev.skep.connector.DataType;
import dev.skep.engine.vector.ArrayVector;
import dev.skep.engine.vector.BytesVector;
import dev.skep.engine.vector.DictionaryVector;
import dev.skep.engine.vector.DoubleVector;
import dev.skep.engine.vector.FlatVector;
import dev.skep.engine.vector.Layout;
import dev.skep.engine.vector.LongVector;
import dev.skep.engine.vector.MapVector;
import dev.skep.engine.vector.StructVector;
import dev.skep.engine.vector.Vector;
import dev.skep.engine.vector.WideDecimalVector;
import java.util.Arrays;
import java.util.List;

/** Unpacks the chunks of one column that a {@link ChunkWriter} wrote, several into one vector, reusing its arrays. */
final class ChunkReader {
    private final DataType type;
    private final Layout layout;
    private final List<ChunkReader> children;
    private int size;
    private boolean[] nulls = {};
    private boolean hasNulls;

    /** The values, the low halves of wide decimals, the bits of doubles, or the lengths of strings and ranges. */
    private long[] longs = {};

    private long[] highs = {};
    private double[] doubles = {};
    private int[] starts = {};
    private int[] lengths = {};
    private byte[] data = {};
    private int used;

    ChunkReader(DataType type) {
        this.type = type;
        layout = Layout.of(type);
        children = Layout.childTypes(type).stream().map(ChunkReader::new).toList();
    }

    /** Appends a chunk of {@code count} rows, and returns the position after it. */
    int read(byte[] in, int position, int count) {
        reserve(size + count);
        int at = readNulls(in, position, count);
        if (layout == Layout.WIDE_DECIMAL) {
            at = unpack(in, at, count, highs);
        }
        if (layout != Layout.STRUCT) {
            at = unpack(in, at, count, longs);
        }
        int childCount = hasRanges() ? readRanges(count) : count;
        if (layout == Layout.BYTES) {
            if (used > data.length) {
                data = Arrays.copyOf(data, Math.max(used, 2 * data.length));
            }
            System.arraycopy(in, at, data, used - childCount, childCount);
            at += childCount;
        }
        for (int i = 0; i < children.size(); i++) {
            at = children.get(i).read(in, at, childCount);
        }
        size += count;
        return at;
    }

    /** The rows read since the last call. */
    FlatVector build() {
        boolean[] found = hasNulls ? nulls : null;
        List<Vector> parts = children.isEmpty()
                ? List.of()
                : children.stream().<Vector>map(ChunkReader::build).toList();
        FlatVector vector = switch (layout) {
            case LONG -> new LongVector(type, size, longs, found);
            case DOUBLE -> new DoubleVector(type, size, toDoubles(), found);
            case WIDE_DECIMAL -> new WideDecimalVector(type, size, highs, longs, found);
            case BYTES -> new BytesVector(type, size, data, starts, lengths, found);
            case ARRAY -> new ArrayVector(type, size, parts.get(0), starts, lengths, found);
            case MAP -> new MapVector(type, size, parts.get(0), parts.get(1), starts, lengths, found);
            case STRUCT -> new StructVector(type, size, parts, found);
        };
        size = 0;
        used = 0;
        hasNulls = false;
        return vector;
    }

    /** As {@link #build}, for a column of ids. */
    DictionaryVector buildIds(FlatVector dictionary) {
        FlatVector ids = build();
        if (starts.length < ids.size()) {
            starts = new int[longs.length];
        }
        for (int row = 0; row < ids.size(); row++) {
            starts[row] = (int) longs[row];
        }
        return new DictionaryVector(dictionary, ids.size(), starts, ids.nulls());
    }

    private boolean hasRanges() {
        return layout == Layout.BYTES || layout == Layout.ARRAY || layout == Layout.MAP;
    }

    private int readNulls(byte[] in, int at, int count) {
        if (in[at] == NumberLane.ZEROS) {
            if (hasNulls) {
                Arrays.fill(nulls, size, size + count, false);
            }
            return at + 1;
        }
        if (!hasNulls) {
            Arrays.fill(nulls, 0, size, false);
            hasNulls = true;
        }
        int flags = at + 1 + Long.BYTES;
        for (int i = 0; i < count; i++) {
            nulls[size + i] = in[flags + i] != 0;
        }
        return flags + count;
    }

    private int unpack(byte[] in, int position, int count, long[] values) {
        int width = in[position];
        if (width == NumberLane.ZEROS) {
            Arrays.fill(values, size, size + count, 0);
            return position + 1;
        }
        long least = (long) NumberLane.LONGS.get(in, position + 1);
        long mask = width == Long.BYTES ? -1 : (1L << (Byte.SIZE * width)) - 1;
        int at = position + 1 + Long.BYTES;
        int first = size;
        for (int i = 0; i < count; i++) {
            values[first + i] = least + ((long) NumberLane.LONGS.get(in, at + i * width) & mask);
        }
        return at + count * width;
    }

    private int readRanges(int count) {
        int end = used;
        for (int row = size; row < size + count; row++) {
            starts[row] = end;
            lengths[row] = (int) longs[row];
            end += lengths[row];
        }
        int total = end - used;
        used = end;
        return total;
    }

    private double[] toDoubles() {
        if (doubles.length < size) {
            doubles = new double[longs.length];
        }
        for (int row = 0; row < size; row++) {
            doubles[row] = Double.longBitsToDouble(longs[row]);
        }
        return doubles;
    }

    private void reserve(int rows) {
        if (rows <= nulls.length) {
            return;
        }
        int capacity = Math.max(rows, 2 * nulls.length);
        nulls = Arrays.copyOf(nulls, capacity);
        longs = Arrays.copyOf(longs, capacity);
        if (layout == Layout.WIDE_DECIMAL) {
            highs = Arrays.copyOf(highs, capacity);
        }
        if (hasRanges()) {
            starts = Arrays.copyOf(starts, capacity);
            lengths = Arrays.copyOf(lengths, capacity);
        }
    }
}
