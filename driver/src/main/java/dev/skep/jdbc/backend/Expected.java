package dev.skep.jdbc.backend;

import dev.skep.engine.error.Condition;

/** What the JDBC method that runs a statement must return. */
public enum Expected {
    ROWS,
    COUNT,
    EITHER;

    /** Refuses the wrong kind of statement before it has run. */
    public void check(Backend.Prepared sql) {
        if (this == ROWS && !sql.returnsRows()) {
            throw Condition.WRONG_KIND_OF_STATEMENT.error(
                    "This statement returns no rows, and was not run. Use executeUpdate or execute.");
        }
        if (this == COUNT && !sql.mayRunAsUpdate()) {
            throw Condition.WRONG_KIND_OF_STATEMENT.error(
                    "This statement returns rows, and was not run. Use executeQuery or execute.");
        }
    }
}
