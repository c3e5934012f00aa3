package dev.skep.server.session;

import dev.skep.connector.ConnectorException;
import dev.skep.engine.config.Secrets;
import dev.skep.engine.error.Condition;
import dev.skep.engine.session.BatchFailure;
import org.slf4j.LoggerFactory;

/** What a client is told of a failure: a condition and a sentence, with no stack trace and no secret. */
public final class ShownErrors {
    private ShownErrors() {}

    public static ConnectorException of(Throwable failure) {
        Throwable cause = failure instanceof BatchFailure ? failure.getCause() : failure;
        if (cause instanceof ConnectorException known) {
            return new ConnectorException(known.condition(), known.sqlState(), Secrets.hiddenIn(known.detail()), null);
        }
        if (cause instanceof OutOfMemoryError) {
            return Condition.OUT_OF_MEMORY.error(
                    "The server ran out of heap. Send or ask for less at once, or give it more.");
        }
        if (cause instanceof StackOverflowError) {
            return Condition.STATEMENT_TOO_COMPLEX.error("The request is nested too deeply.");
        }
        String shown = Secrets.hiddenIn(String.valueOf(cause));
        LoggerFactory.getLogger(ShownErrors.class).error("A request failed: {}", shown);
        return Condition.INTERNAL_ERROR.error("The statement failed unexpectedly: " + shown);
    }
}
