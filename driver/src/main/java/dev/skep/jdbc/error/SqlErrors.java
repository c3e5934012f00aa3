package dev.skep.jdbc.error;

import static java.util.Objects.requireNonNull;

import dev.skep.connector.ConnectorException;
import dev.skep.engine.error.Condition;
import dev.skep.engine.error.Warnings;
import dev.skep.engine.session.BatchFailure;
import java.sql.BatchUpdateException;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLIntegrityConstraintViolationException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLSyntaxErrorException;
import java.sql.SQLTimeoutException;
import java.sql.SQLTransactionRollbackException;
import java.sql.SQLWarning;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns the engine's errors, which Avatica wraps without their SQLState, into the exceptions that JDBC prescribes. */
public final class SqlErrors {
    private SqlErrors() {}

    public interface Call<T extends @Nullable Object> {
        T run() throws SQLException;
    }

    public interface Action {
        void run() throws SQLException;
    }

    public static <T extends @Nullable Object> T translating(Call<T> call) throws SQLException {
        try {
            return call.run();
        } catch (SQLException | RuntimeException e) {
            throw translate(e);
        }
    }

    public static void perform(Action action) throws SQLException {
        try {
            action.run();
        } catch (SQLException | RuntimeException e) {
            throw translate(e);
        }
    }

    public static SQLException of(Condition condition, String detail) {
        return translate(condition.error(detail));
    }

    /** For an optional part of JDBC. Tools probe for those, and on 0A000 HikariCP would discard the connection. */
    public static SQLException unsupported(String what) {
        return of(Condition.UNSUPPORTED_JDBC_CALL, "Skep does not support " + what + ".");
    }

    public static void require(boolean valid, String what, @Nullable Object value) throws SQLException {
        if (!valid) {
            throw of(Condition.INVALID_JDBC_ARGUMENT, value + " is not a valid " + what + ".");
        }
    }

    /** The index from 0 of a column or parameter that JDBC numbers from 1. */
    public static int index(int number, int count, String what) throws SQLException {
        if (number < 1 || number > count) {
            throw of(Condition.INVALID_INDEX, "There is no " + what + " " + number + "; there are " + count + ".");
        }
        return number - 1;
    }

    public static SQLException translate(Exception failure) {
        Throwable cause = failure;
        while (cause instanceof SQLException wrapper
                && wrapper.getClass() == SQLException.class
                && isAvaticas(wrapper)) {
            cause = wrapper.getCause();
        }
        if (cause instanceof BatchFailure batch) {
            SQLException error = translate((Exception) requireNonNull(batch.getCause()));
            BatchUpdateException thrown =
                    new BatchUpdateException(error.getMessage(), error.getSQLState(), 0, batch.updateCounts(), error);
            thrown.setNextException(error);
            return thrown;
        }
        if (cause instanceof SQLException plain) {
            return plain;
        }
        return subclassFor(
                cause instanceof ConnectorException known
                        ? known
                        : Condition.INTERNAL_ERROR.error("The statement failed unexpectedly: " + cause, cause));
    }

    public static @Nullable SQLWarning chain(List<Warnings.Warning> warnings) {
        SQLWarning first = null;
        for (Warnings.Warning warning : warnings) {
            SQLWarning next =
                    new SQLWarning(warning.message(), warning.condition().sqlState());
            if (first == null) {
                first = next;
            } else {
                first.setNextWarning(next);
            }
        }
        return first;
    }

    private static boolean isAvaticas(SQLException wrapper) {
        return wrapper.getSQLState() == null && wrapper.getCause() != null;
    }

    private static SQLException subclassFor(ConnectorException error) {
        String message = error.getMessage();
        String state = error.sqlState();
        if (state.equals(Condition.QUERY_TIMEOUT.sqlState())) {
            return new SQLTimeoutException(message, state, error);
        }
        return switch (state.substring(0, Math.min(2, state.length()))) {
            case "08" -> new SQLNonTransientConnectionException(message, state, error);
            case "0A" -> new SQLFeatureNotSupportedException(message, state, error);
            case "22" -> new SQLDataException(message, state, error);
            case "23" -> new SQLIntegrityConstraintViolationException(message, state, error);
            case "28" -> new java.sql.SQLInvalidAuthorizationSpecException(message, state, error);
            case "40" -> new SQLTransactionRollbackException(message, state, error);
            case "42" -> new SQLSyntaxErrorException(message, state, error);
            default -> new SQLException(message, state, error);
        };
    }
}
