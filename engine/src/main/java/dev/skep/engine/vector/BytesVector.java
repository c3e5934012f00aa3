package dev.skep.engine.vector;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skep.connector.DataType;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * UTF-8 strings or binaries. Each value is a range of one shared array, in any order and with any gaps, so that
 * filters, substrings and Parquet pages need no copy. Even a NULL's range lies within the array.
 */
public final class BytesVector extends FlatVector {
    private final byte[] data;
    private final int[] starts;
    private final int[] lengths;

    public BytesVector(DataType type, int size, byte[] data, int[] starts, int[] lengths, boolean @Nullable [] nulls) {
        super(type, size, nulls);
        this.data = data;
        this.starts = starts;
        this.lengths = lengths;
    }

    public byte[] data() {
        return data;
    }

    public int[] starts() {
        return starts;
    }

    public int[] lengths() {
        return lengths;
    }

    public String getString(int row) {
        return new String(data, starts[row], lengths[row], UTF_8);
    }

    public byte[] getBytes(int row) {
        return Arrays.copyOfRange(data, starts[row], starts[row] + lengths[row]);
    }

    @Override
    public BytesVector take(int[] rows, int count) {
        return new BytesVector(
                type(),
                count,
                data,
                Gather.ints(starts, rows, count),
                Gather.ints(lengths, rows, count),
                Gather.nulls(nulls(), rows, count));
    }

    @Override
    public long estimatedBytes() {
        long bytes = 2L * Integer.BYTES * size();
        for (int row = 0; row < size(); row++) {
            bytes += lengths[row];
        }
        return bytes;
    }

    @Override
    FlatVector with(DataType type, boolean @Nullable [] nulls) {
        return new BytesVector(type, size(), data, starts, lengths, nulls);
    }

    @Override
    Object box(int row) {
        return type().kind() == DataType.Kind.BINARY ? getBytes(row) : getString(row);
    }
}
