package dev.skep.engine.function;

import java.time.Instant;
import java.time.ZoneId;
import java.util.Map;

/** What a function may know of its statement. */
public record FunctionContext(ZoneId zone, Instant now, String database, String user, Map<String, String> settings) {
    public FunctionContext(ZoneId zone, Instant now, String database, String user) {
        this(zone, now, database, user, Map.of());
    }
}
