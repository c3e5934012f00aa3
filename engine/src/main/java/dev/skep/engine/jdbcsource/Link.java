package dev.skep.engine.jdbcsource;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** A borrowed connection, whose call in the database is stopped when Skep's statement is. */
final class Link implements AutoCloseable {
    private static final int POLL_MILLIS = 100;

    /** After this many requests to cancel, the connection is cut. */
    private static final int MOST_CANCELS = 20;

    private final Database database;
    private final Connection connection;
    private final Future<?> watch;
    private volatile @Nullable Statement current;
    private boolean watched = true;
    private int cancels;

    Link(Database database, Runnable checkRunning) throws SQLException {
        this.database = database;
        connection = database.pool().borrow(checkRunning);
        watch = database.watcher()
                .scheduleWithFixedDelay(() -> poll(checkRunning), POLL_MILLIS, POLL_MILLIS, TimeUnit.MILLISECONDS);
    }

    Connection connection() {
        return connection;
    }

    /** The statement is closed with this link, if not before. */
    PreparedStatement prepare(String sql) throws SQLException {
        PreparedStatement statement = connection.prepareStatement(sql);
        if (database.options().queryTimeout > 0) {
            statement.setQueryTimeout(database.options().queryTimeout);
        }
        current = statement;
        return statement;
    }

    long update(String sql) throws SQLException {
        try (PreparedStatement statement = prepare(sql)) {
            return database.dialect().update(statement);
        }
    }

    /** The first column's values. */
    List<String> query(String sql, @Nullable String... parameters) throws SQLException {
        List<String> values = new ArrayList<>();
        try (PreparedStatement statement = prepare(sql)) {
            for (int i = 0; i < parameters.length; i++) {
                statement.setString(i + 1, parameters[i]);
            }
            try (ResultSet rows = statement.executeQuery()) {
                while (rows.next()) {
                    values.add(rows.getString(1));
                }
            }
        }
        return values;
    }

    /** From here on, cancellation no longer reaches the database. */
    synchronized void unwatch() {
        watched = false;
        watch.cancel(false);
    }

    /** Drops the connection without the talk that closing may need. */
    synchronized void cut() throws SQLException {
        cancels = MOST_CANCELS;
        connection.abort(Runnable::run);
    }

    @Override
    public synchronized void close() {
        unwatch();
        try (connection) {
            // A request to cancel that is still on its way must not hit the next borrower.
            if (cancels > 0) {
                database.pool().evict(connection);
            } else {
                rollBack();
            }
        } catch (SQLException e) {
            note("close", e);
        }
    }

    /** The pool's own rollback misses some calls, such as a failed prepare or executeLargeUpdate. */
    private void rollBack() throws SQLException {
        try {
            if (!connection.isClosed()) {
                connection.rollback();
            }
        } catch (SQLException e) {
            database.pool().evict(connection);
            throw e;
        }
    }

    private synchronized void poll(Runnable checkRunning) {
        Statement statement = current;
        if (!watched || statement == null) {
            return;
        }
        try {
            checkRunning.run();
        } catch (RuntimeException | Error stopped) {
            try {
                if (cancels++ < MOST_CANCELS) {
                    database.dialect().cancel(connection, statement);
                } else {
                    unwatch();
                    cut();
                }
            } catch (SQLException e) {
                note("cancel", e);
            }
        }
    }

    private void note(String action, SQLException error) {
        LoggerFactory.getLogger(Link.class)
                .debug("Could not {} a connection: {}", action, database.login().hiddenIn(error.getMessage()));
    }
}
