package dev.skep.engine.jdbcsource;

import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.logging.Logger;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Opens connections for the pool, which so sees no secret that it could log, and keeps the last refusal. */
final class LoginSource implements DataSource {
    /** The pool tries again at once, and a burst of wrong passwords could lock an account. */
    private static final long PAUSE_NANOS = 300_000_000;

    private final Login login;
    private final Driver driver;
    private volatile @Nullable Refusal refusal;

    private record Refusal(SQLException error, long metAt, long givenAt) {}

    LoginSource(Login login) {
        this.login = login;
        driver = Drivers.find(login);
    }

    void throwRefusalSince(long nanoTime) throws SQLException {
        Refusal last = refusal;
        if (last != null && last.givenAt - nanoTime > 0) {
            throw last.error;
        }
    }

    @Override
    public Connection getConnection() throws SQLException {
        Refusal last = refusal;
        if (last != null && System.nanoTime() - last.metAt < PAUSE_NANOS) {
            refusal = new Refusal(last.error, last.metAt, System.nanoTime());
            throw last.error;
        }
        try {
            Connection connection = connect();
            refusal = null;
            return connection;
        } catch (SQLException | RuntimeException e) {
            SQLException shown = new SQLException(
                    login.hiddenIn(e.getMessage()), e instanceof SQLException known ? known.getSQLState() : "08001");
            refusal = new Refusal(shown, System.nanoTime(), System.nanoTime());
            throw shown;
        }
    }

    private Connection connect() throws SQLException {
        Properties properties = new Properties();
        properties.putAll(login.properties());
        Connection connection = driver.connect(login.url(), properties);
        if (connection == null) {
            throw new SQLException("The driver " + driver.getClass().getName() + " does not take the URL.", "08001");
        }
        List<String> statements = new ArrayList<>(Dialect.of(login.url()).sessionStatements());
        if (!login.sessionInitStatement().isEmpty()) {
            statements.add(login.sessionInitStatement());
        }
        for (String sql : statements) {
            try (Statement statement = connection.createStatement()) {
                statement.execute(sql);
            } catch (SQLException e) {
                connection.close();
                throw e;
            }
        }
        return connection;
    }

    @Override
    public Connection getConnection(String user, String password) throws SQLException {
        throw new SQLFeatureNotSupportedException();
    }

    @Override
    public @Nullable PrintWriter getLogWriter() {
        return null;
    }

    @Override
    public void setLogWriter(PrintWriter writer) {}

    @Override
    public void setLoginTimeout(int seconds) {}

    /** How long a closing pool waits for a login that is under way. */
    @Override
    public int getLoginTimeout() {
        return 1;
    }

    @Override
    public Logger getParentLogger() throws SQLFeatureNotSupportedException {
        throw new SQLFeatureNotSupportedException();
    }

    @Override
    public <T> T unwrap(Class<T> type) throws SQLException {
        throw new SQLFeatureNotSupportedException();
    }

    @Override
    public boolean isWrapperFor(Class<?> type) {
        return false;
    }
}
