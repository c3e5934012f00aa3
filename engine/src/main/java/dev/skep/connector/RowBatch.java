package dev.skep.connector;

/** Some thousand rows, column by column. Its memory is reused: copy what must outlive the call that passed it. */
public interface RowBatch {
    int size();

    int columnCount();

    ColumnView column(int index);
}
