package dev.skep.engine.jdbcsource;

import dev.skep.connector.ConnectorException;
import java.util.List;

/** The reasons why a write would change more than its table, or could be left half done. */
final class Refusals {
    private static final String BY_HAND = "Delete the rows in the database, and then use INSERT INTO.";

    private Refusals() {}

    static void ifCascading(TableName table, List<String> referrers) {
        ifAny(
                table,
                referrers,
                "the deletion of its rows would delete or change those of ",
                "which a foreign key ties to it. Change that key's ON DELETE rule. Or: " + BY_HAND);
    }

    static void ifTriggering(TableName table, List<String> triggers) {
        ifAny(table, triggers, "the deletion of its rows would run ", "which may change other tables. " + BY_HAND);
    }

    static void ifInherited(TableName table, List<String> heirs) {
        ifAny(
                table,
                heirs,
                "it also shows the rows of ",
                "which it does not own. To replace only its own, set the option truncate.");
    }

    static ConnectorException ofView(TableName view) {
        return overwrite(view, "it is a view of other tables. Name the table itself as dbtable.");
    }

    static ConnectorException withoutTransactions(TableName table, String engine) {
        return new ConnectorException(
                "UNSAFE_JDBC_WRITE",
                "55000",
                "Cannot write " + table + ", since its engine " + engine
                        + " cannot undo a write that fails. Give it one"
                        + " that can, with ALTER TABLE ... ENGINE=InnoDB. With the option isolationLevel 'NONE', INSERT"
                        + " INTO takes that risk.",
                null);
    }

    private static void ifAny(TableName table, List<String> names, String before, String after) {
        if (!names.isEmpty()) {
            throw overwrite(table, before + String.join(", ", names) + ", " + after);
        }
    }

    private static ConnectorException overwrite(TableName table, String reason) {
        return new ConnectorException(
                "UNSAFE_JDBC_WRITE", "55000", "Cannot overwrite " + table + ", since " + reason, null);
    }
}
