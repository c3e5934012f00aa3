package dev.skep.engine.command.transaction;

import dev.skep.engine.sql.Statement;

/** How a statement stands to its session's transaction. */
public enum Effect {
    NONE,
    /** It is part of the transaction. */
    CHANGES_ROWS,
    /** It commits the open transaction, and then commits by itself. */
    STANDS_ALONE;

    public static Effect of(Statement statement) {
        if (statement instanceof Statement.Insert
                || statement instanceof Statement.MultiInsert
                || statement instanceof Statement.InsertDirectory
                || statement instanceof Statement.LoadData
                || statement instanceof Statement.ChangeRows
                || statement instanceof Statement.Optimize
                || statement instanceof Statement.TruncateTable) {
            return CHANGES_ROWS;
        }
        return statement instanceof Statement.Definition ? STANDS_ALONE : NONE;
    }
}
