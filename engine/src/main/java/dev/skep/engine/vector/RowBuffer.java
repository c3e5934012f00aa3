package dev.skep.engine.vector;

import dev.skep.connector.BatchBuilder;
import dev.skep.connector.DataType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Collects rows into one batch, with a builder for each column. */
public final class RowBuffer implements BatchBuilder {
    private final List<VectorBuilder> columns;
    private int size;

    public RowBuffer(List<DataType> types) {
        columns = types.stream().map(VectorBuilder::of).toList();
    }

    public int size() {
        return size;
    }

    @Override
    public void addRow(List<? extends @Nullable Object> values) {
        if (values.size() != columns.size()) {
            throw new IllegalArgumentException("A row has " + values.size() + " values, not " + columns.size());
        }
        for (int i = 0; i < columns.size(); i++) {
            columns.get(i).appendObject(values.get(i));
        }
        size++;
    }

    public void append(Batch batch) {
        append(batch, 0, batch.size());
    }

    public void append(Batch batch, int from, int count) {
        for (int i = 0; i < columns.size(); i++) {
            columns.get(i).append(batch.column(i), from, count);
        }
        size += count;
    }

    @Override
    public boolean isFull() {
        return size >= Batch.rowsOfColumns(columns.size());
    }

    public long retainedBytes() {
        return columns.stream().mapToLong(VectorBuilder::retainedBytes).sum();
    }

    /** Also empties the buffer. The batch is valid until more rows are added, which reuse its memory. */
    @Override
    public Batch build() {
        Batch batch =
                new Batch(columns.stream().<Vector>map(VectorBuilder::build).toList(), size);
        columns.forEach(VectorBuilder::reset);
        size = 0;
        return batch;
    }
}
