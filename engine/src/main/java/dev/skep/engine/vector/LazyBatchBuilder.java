package dev.skep.engine.vector;

import dev.skep.connector.BatchBuilder;
import dev.skep.connector.Field;
import dev.skep.connector.RowBatch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The builder that connectors get. The engine's own tables make their vectors themselves, and never need its buffer. */
public final class LazyBatchBuilder implements BatchBuilder {
    private final List<Field> columns;
    private @Nullable RowBuffer buffer;

    public LazyBatchBuilder(List<Field> columns) {
        this.columns = columns;
    }

    @Override
    public void addRow(List<? extends @Nullable Object> values) {
        buffer().addRow(values);
    }

    @Override
    public boolean isFull() {
        return buffer().isFull();
    }

    @Override
    public RowBatch build() {
        return buffer().build();
    }

    private RowBuffer buffer() {
        if (buffer == null) {
            buffer = new RowBuffer(Field.types(columns));
        }
        return buffer;
    }
}
