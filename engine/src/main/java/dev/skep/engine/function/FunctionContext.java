package dev.skep.engine.function;

import java.time.Instant;
import java.time.ZoneId;
import java.util.Map;

/** What a function may know of its statement, as it is bound. */
public record FunctionContext(
        EvalMode mode, ZoneId zone, Instant now, String database, String user, Map<String, String> settings) {
    /** In ANSI mode, with no settings. */
    public FunctionContext(ZoneId zone, Instant now, String database, String user) {
        this(EvalMode.ANSI, zone, now, database, user, Map.of());
    }

    public FunctionContext inMode(EvalMode other) {
        return new FunctionContext(other, zone, now, database, user, settings);
    }
}
