package dev.skep.jdbc.result;

import dev.skep.engine.error.Cancellation;
import dev.skep.engine.error.Condition;
import dev.skep.engine.session.Result;
import dev.skep.jdbc.error.SqlErrors;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.apache.calcite.avatica.AvaticaResultSet;
import org.apache.calcite.avatica.AvaticaStatement;
import org.apache.calcite.avatica.Meta;
import org.apache.calcite.avatica.QueryState;
import org.jspecify.annotations.Nullable;

/** Avatica's result set, reading straight from the engine's batches. */
public final class SkepResultSet extends ColumnGetters {
    private final StatementState run;
    private boolean empty = true;

    public SkepResultSet(
            @Nullable AvaticaStatement statement,
            StatementState run,
            QueryState state,
            Meta.Signature signature,
            Meta.@Nullable Frame firstFrame)
            throws SQLException {
        super(statement, state, signature, firstFrame);
        this.run = run;
    }

    /** Rows that the driver made itself, and that belong to no statement. */
    public static ResultSet of(Result result) throws SQLException {
        SkepResultSet rows = new SkepResultSet(
                null, new StatementState(), new QueryState(), Signatures.of("", result.columns(), List.of()), null);
        return rows.execute2(new BatchCursor(result, 0, 0, Cancellation.withoutTimeout()), rows.columnMetaDataList);
    }

    @Override
    protected AvaticaResultSet execute() throws SQLException {
        Result result = run.take();
        // Avatica makes the empty listings, such as that of primary keys, by itself.
        return result == null
                ? super.execute()
                : execute2(
                        new BatchCursor(
                                result,
                                statement.getLargeMaxRows(),
                                statement.getMaxFieldSize(),
                                run.control().cancellation()),
                        columnMetaDataList);
    }

    @Override
    public boolean next() throws SQLException {
        boolean found = super.next();
        empty &= !found;
        return found;
    }

    /** False if there are no rows, which is how many programs ask. */
    @Override
    public boolean isBeforeFirst() throws SQLException {
        return super.isBeforeFirst() && cursor instanceof BatchCursor rows && rows.hasFirst();
    }

    @Override
    public boolean isAfterLast() throws SQLException {
        return super.isAfterLast() && !empty;
    }

    @Override
    public int getType() throws SQLException {
        checkOpen();
        return TYPE_FORWARD_ONLY;
    }

    @Override
    public int getConcurrency() throws SQLException {
        checkOpen();
        return CONCUR_READ_ONLY;
    }

    @Override
    public int getHoldability() throws SQLException {
        checkOpen();
        return HOLD_CURSORS_OVER_COMMIT;
    }

    @Override
    public int getFetchDirection() throws SQLException {
        checkOpen();
        return FETCH_FORWARD;
    }

    @Override
    public void setFetchDirection(int direction) throws SQLException {
        checkOpen();
        SqlErrors.require(direction == FETCH_FORWARD, "fetch direction", direction);
    }

    @Override
    public void setFetchSize(int rows) throws SQLException {
        SqlErrors.require(rows >= 0, "fetch size", rows);
        super.setFetchSize(rows);
    }

    @Override
    protected void checkOpen() throws SQLException {
        if (isClosed()) {
            throw SqlErrors.of(Condition.INVALID_CURSOR_STATE, "The result set is closed.");
        }
    }
}
