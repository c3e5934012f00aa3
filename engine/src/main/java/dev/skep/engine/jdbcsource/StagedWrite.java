package dev.skep.engine.jdbcsource;

import dev.skep.connector.BatchWrite;
import dev.skep.connector.CommitMessage;
import dev.skep.connector.ConnectorException;
import dev.skep.connector.WriterFactory;
import dev.skep.engine.jdbcsource.StagingWriter.Staged;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.stream.Collectors;

/** Tasks fill a staging table, and one transaction then moves its rows into the target. */
final class StagedWrite implements BatchWrite {
    private final Database database;
    private final Target target;
    private final StagingTable staging;

    /** Set where CREATE TABLE commits by itself, so that a rollback leaves the new table behind. */
    private boolean leftEmptyTable;

    StagedWrite(Database database, Target target) {
        this.database = database;
        this.target = target;
        staging = new StagingTable(database, target);
    }

    @Override
    public WriterFactory writerFactory() {
        Semaphore connections = new Semaphore(database.options().numPartitions);
        return (task, attempt) -> new StagingWriter(database, staging, connections, task, attempt);
    }

    @Override
    public void commit(List<CommitMessage> messages) {
        try (Link link = database.connect()) {
            prepareTarget(link);
            move(link, messages.stream().map(Staged.class::cast).toList());
            link.unwatch();
            database.scope().checkRunning();
            commit(link.connection());
        } catch (SQLException e) {
            throw database.failure("write", e);
        }
    }

    @Override
    public void abort(List<CommitMessage> messages) {
        if (leftEmptyTable) {
            StagingTable.drop(database, target.table().text());
        }
    }

    private void prepareTarget(Link link) throws SQLException {
        JdbcOptions options = database.options();
        Connection connection = link.connection();
        if (options.isolationLevel != Connection.TRANSACTION_NONE
                && connection.getMetaData().supportsTransactionIsolationLevel(options.isolationLevel)) {
            connection.setTransactionIsolation(options.isolationLevel);
        }
        if (target.declarations() != null) {
            link.update("CREATE TABLE " + target.table() + " (" + target.declarations() + ") "
                    + options.text("createTableOptions"));
            leftEmptyTable = connection.getMetaData().dataDefinitionCausesTransactionCommit();
        } else if (target.replacesRows()) {
            database.dialect().empty(link, target.table(), options);
            // Again, now that the table is locked: a foreign key may have come while the rows were staged.
            target.requireSafe(database, link);
        }
    }

    private void move(Link link, List<Staged> tasks) throws SQLException {
        String from = " FROM " + staging.name() + " WHERE 1 = 1"
                + tasks.stream()
                        .filter(staged -> staged.attempt() > 0)
                        .map(staged -> " AND (%s <> %s OR %s = %s)"
                                .formatted(StagingTable.TASK, staged.task(), StagingTable.ATTEMPT, staged.attempt()))
                        .collect(Collectors.joining());
        long expected = tasks.stream().mapToLong(Staged::rows).sum();
        long moved = link.update(
                "INSERT INTO " + target.table() + " (" + target.columns() + ") SELECT " + target.columns() + from);
        // A trigger may send rows elsewhere, so a lower count alone proves no loss.
        if (moved != expected
                && Long.parseLong(link.query("SELECT count(*)" + from).get(0)) != expected) {
            throw new SQLException(
                    "The staging table lost rows, so nothing was written. Run the statement again.", "40000");
        }
    }

    private void commit(Connection connection) throws SQLException {
        try {
            connection.commit();
        } catch (SQLException e) {
            if (!Database.isLostConnection(e)) {
                throw e;
            }
            leftEmptyTable = false;
            throw new ConnectorException(
                    "FAILED_JDBC",
                    "08007",
                    "The connection was lost while the database committed the write to " + database.table()
                            + ". The table has all of it or none: look before you run it again.",
                    null);
        }
    }
}
