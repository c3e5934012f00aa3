package dev.skep.engine.error;

import dev.skep.connector.ConnectorException;
import java.nio.file.AccessDeniedException;
import org.jspecify.annotations.Nullable;

/** A failure of the engine itself. Make one with {@link Condition#error}. */
public final class SkepException extends ConnectorException {
    private static final long serialVersionUID = 1L;

    private final Condition kind;

    SkepException(Condition kind, String name, String detail, @Nullable Throwable cause) {
        super(name, kind.sqlState(), detail, cause);
        this.kind = kind;
    }

    public boolean is(Condition condition) {
        return kind == condition;
    }

    /** Whether a metastore, a file system or a server has refused this user access. */
    public boolean isDenial() {
        return is(Condition.METASTORE_REFUSED)
                || is(Condition.INSUFFICIENT_PRIVILEGE)
                || getCause() instanceof AccessDeniedException
                || getCause() instanceof org.apache.hadoop.security.AccessControlException;
    }

    /** The same error with one more sentence, such as where it happened. */
    public SkepException adding(String sentence) {
        return reworded(detail() + " " + sentence);
    }

    public SkepException reworded(String detail) {
        SkepException same = new SkepException(kind, condition(), detail, getCause());
        same.setStackTrace(getStackTrace());
        return same;
    }
}
