package dev.skep.connector;

import org.jspecify.annotations.Nullable;

/** A failure that reaches the user as an {@code SQLException} with the message {@code [CONDITION] detail}. */
public class ConnectorException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final String condition;
    private final String sqlState;
    private final String detail;

    /** The detail says what happened, where, and what to do. An {@code IOException} as cause gets a task retried. */
    public ConnectorException(String condition, String sqlState, String detail, @Nullable Throwable cause) {
        super("[" + condition + "] " + detail, cause);
        this.condition = condition;
        this.sqlState = sqlState;
        this.detail = detail;
    }

    public static ConnectorException unsupported(String detail) {
        return new ConnectorException("UNSUPPORTED_FEATURE", "0A000", detail, null);
    }

    public String condition() {
        return condition;
    }

    public String sqlState() {
        return sqlState;
    }

    public String detail() {
        return detail;
    }
}
