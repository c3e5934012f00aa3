package dev.skep.jdbc.result;

import static java.util.Objects.requireNonNull;

import dev.skep.engine.error.Cancellation;
import dev.skep.engine.error.Condition;
import dev.skep.engine.session.Result;
import dev.skep.engine.vector.Batch;
import dev.skep.engine.vector.BatchStream;
import dev.skep.engine.vector.Vector;
import dev.skep.jdbc.error.SqlErrors;
import java.sql.SQLException;
import java.util.Calendar;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.avatica.ColumnMetaData;
import org.apache.calcite.avatica.util.ArrayImpl;
import org.apache.calcite.avatica.util.Cursor;
import org.jspecify.annotations.Nullable;

/** Steps through a result's batches, asking the engine for the next only when the last is used up. */
final class BatchCursor implements Cursor {
    private final Result result;
    private final BatchStream rows;
    private final Cancellation cancellation;
    private final int maxFieldSize;
    private long remaining;
    private @Nullable Batch batch;
    private int row;
    private boolean lastWasNull;
    private @Nullable RuntimeException failure;

    BatchCursor(Result result, long maxRows, int maxFieldSize, Cancellation cancellation) {
        this.maxFieldSize = maxFieldSize;
        this.result = result;
        this.cancellation = cancellation;
        rows = requireNonNull(result.rows());
        remaining = maxRows == 0 ? Long.MAX_VALUE : maxRows;
    }

    @Override
    public List<Accessor> createAccessors(List<ColumnMetaData> columns, Calendar calendar, ArrayImpl.Factory factory) {
        return IntStream.range(0, columns.size())
                .<Accessor>mapToObj(
                        i -> new ColumnAccessor(this, i, result.columns().get(i).type(), result.zone()))
                .toList();
    }

    @Override
    public boolean next() throws SQLException {
        if (failure == null && remaining > 0 && (batch == null || ++row == batch.size())) {
            fetch();
        }
        if (failure != null) {
            throw SqlErrors.translate(failure);
        }
        if (batch == null || remaining == 0) {
            close();
            return false;
        }
        remaining--;
        return true;
    }

    @Override
    public void close() {
        batch = null;
        remaining = 0;
        rows.close();
    }

    @Override
    public boolean wasNull() {
        return lastWasNull;
    }

    /** Before the first {@link #next}: whether it will find a row. */
    boolean hasFirst() throws SQLException {
        if (batch == null && next()) {
            remaining++;
            row = -1;
        }
        return batch != null;
    }

    /** Cuts text and bytes to the statement's largest field size. */
    @Nullable
    Object cut(@Nullable Object value) {
        if (maxFieldSize > 0 && value instanceof String text && text.length() > maxFieldSize) {
            return text.substring(0, maxFieldSize);
        }
        return maxFieldSize > 0 && value instanceof byte[] bytes && bytes.length > maxFieldSize
                ? java.util.Arrays.copyOf(bytes, maxFieldSize)
                : value;
    }

    int row() {
        return row;
    }

    /** The column's vector, or null if its value in the current row is NULL. */
    @Nullable
    Vector read(int column) throws SQLException {
        if (batch == null || row < 0) {
            throw SqlErrors.of(Condition.INVALID_CURSOR_STATE, "The result set is not on a row. Call next() first.");
        }
        Vector vector = batch.column(column);
        lastWasNull = vector.isNull(row);
        return lastWasNull ? null : vector;
    }

    private void fetch() {
        try {
            row = 0;
            cancellation.check();
            batch = rows.next();
        } catch (RuntimeException e) {
            // Kept, so that a caller who goes on cannot take the failure for the end of the rows.
            failure = e;
            close();
        }
    }
}
