package dev.skep.engine.vector;

import dev.skep.connector.RowBatch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows, as one vector for each column. It may have rows and no columns. */
public record Batch(List<Vector> columns, int size) implements RowBatch {
    /** The number of rows that producers aim for. Consumers take any number. */
    public static final int TARGET_ROWS = 4096;

    /** Wide rows come fewer at a time, so that a batch has about this size at most. */
    public static final int TARGET_BYTES = 2 << 20;

    /** How many rows of this size make a batch. */
    public static int rowsOf(long bytesPerRow) {
        return (int) Math.max(1, Math.min(TARGET_ROWS, TARGET_BYTES / Math.max(1, bytesPerRow)));
    }

    /** How many rows of so many columns make a batch, if their values are short. */
    public static int rowsOfColumns(int columns) {
        return rowsOf((long) Long.BYTES * columns);
    }

    @Override
    public int columnCount() {
        return columns.size();
    }

    @Override
    public Vector column(int index) {
        return columns.get(index);
    }

    public Batch take(int[] rows, int count) {
        List<Vector> taken = new ArrayList<>(columns.size());
        for (Vector column : columns) {
            taken.add(column.take(rows, count));
        }
        return new Batch(taken, count);
    }

    public Batch slice(int from, int count) {
        if (count == size) {
            return this;
        }
        int[] rows = new int[count];
        Arrays.setAll(rows, i -> from + i);
        return take(rows, count);
    }

    /** The same rows, in several batches if a copy of them would be large. Values that repeat share their bytes here. */
    public BatchStream pieces() {
        long bytes = estimatedBytes();
        int step = bytes <= 3L * TARGET_BYTES / 2 ? size : (int) Math.max(1, (long) size * TARGET_BYTES / bytes);
        return new BatchStream() {
            private int done;

            @Override
            public @Nullable Batch next() {
                int count = Math.min(step, size - done);
                done += count;
                return count == 0 ? null : slice(done - count, count);
            }
        };
    }

    /** The columns at these positions. */
    public Batch select(List<Integer> positions) {
        List<Vector> selected = new ArrayList<>(positions.size());
        for (int position : positions) {
            selected.add(columns.get(position));
        }
        return new Batch(selected, size);
    }

    /** A copy that shares no memory with this batch, and so outlives it. */
    public Batch copy() {
        RowBuffer buffer = new RowBuffer(columns.stream().map(Vector::type).toList());
        buffer.append(this);
        return buffer.build();
    }

    public List<@Nullable Object> row(int row) {
        List<@Nullable Object> values = new ArrayList<>(columns.size());
        for (Vector column : columns) {
            values.add(column.getObject(row));
        }
        return values;
    }

    public long estimatedBytes() {
        long bytes = 0;
        for (Vector column : columns) {
            bytes += column.estimatedBytes();
        }
        return bytes;
    }
}
