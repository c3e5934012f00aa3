package dev.skep.server.session;

import java.time.Duration;

/**
 * What one server allows its clients.
 *
 * @param statements how many may be open on one connection
 * @param idle how long a connection may go unused before it is closed and its transaction rolled back
 * @param shutdown how long running statements get to finish when the server stops
 */
public record Limits(int requestBytes, int connections, int statements, Duration idle, Duration shutdown) {
    public static final Limits DEFAULT =
            new Limits(32 << 20, 200, 1000, Duration.ofMinutes(30), Duration.ofSeconds(20));
}
