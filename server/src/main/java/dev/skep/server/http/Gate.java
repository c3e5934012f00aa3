package dev.skep.server.http;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import dev.skep.engine.config.Secrets;
import dev.skep.server.login.Logins;
import dev.skep.server.login.User;
import dev.skep.server.session.LargeRequests;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Decides whether a request is answered at all: where it comes from, who sends it, and how large it is. */
public final class Gate implements HttpHandler {
    public static final String HEALTH = "GET /health";

    private static final Pattern LOOPBACK_HOST =
            Pattern.compile("(?i)(localhost|127(\\.\\d{1,3}){3}|\\[(::|(0:){7})1])(:\\d+)?");
    private static final Map<String, String> HEADERS = Map.of(
            "Content-Security-Policy",
                    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'",
            "X-Content-Type-Options", "nosniff",
            "Cache-Control", "no-store",
            "Referrer-Policy", "no-referrer");

    private final LargeRequests largeRequests;
    private final Map<String, Route> routes;
    private final @Nullable Logins logins;
    private final int requestBytes;
    private final Set<Exchange> watched = ConcurrentHashMap.newKeySet();

    /** Each route goes by its method and path, such as {@code GET /health}. */
    public Gate(Map<String, Route> routes, @Nullable Logins logins, int requestBytes, LargeRequests largeRequests) {
        this.largeRequests = largeRequests;
        this.routes = routes;
        this.logins = logins;
        this.requestBytes = requestBytes;
    }

    @Override
    public void handle(HttpExchange exchange) throws IOException {
        HEADERS.forEach(exchange.getResponseHeaders()::set);
        try (Exchange caller = new Exchange(exchange, watched)) {
            Response response;
            try {
                response = answer(exchange, caller);
            } catch (OutOfMemoryError e) {
                response = Response.text(500, "The server ran out of heap.");
            } catch (RuntimeException e) {
                LoggerFactory.getLogger(Gate.class).error("A request failed: {}", Secrets.hiddenIn(e.toString()));
                response = Response.text(500, "The server failed. Its log has the cause.");
            }
            caller.send(response);
        }
    }

    /** Finds the clients that have gone while they waited. */
    public void probeCallers() {
        watched.forEach(Exchange::probe);
    }

    private Response answer(HttpExchange exchange, Caller caller) throws IOException {
        Headers headers = exchange.getRequestHeaders();
        String host = Objects.requireNonNullElse(headers.getFirst("Host"), "");
        String name =
                exchange.getRequestMethod() + " " + exchange.getRequestURI().getRawPath();
        // A page can point its own name at the loopback address, and is then of the same origin.
        if (logins == null && !LOOPBACK_HOST.matcher(host).matches()) {
            return refuse(exchange, 403, "A server with no users answers only to localhost.");
        }
        // Browsers name the origin of every POST, and no page of this server sends one.
        if (headers.containsKey("Origin")) {
            return refuse(exchange, 403, "Web pages may not send requests to this server.");
        }
        User user = logins == null || name.equals(HEALTH)
                ? User.ANONYMOUS
                : BasicAuthentication.check(headers.getFirst("Authorization"), logins)
                        .orElse(null);
        if (user == null) {
            exchange.getResponseHeaders().set("WWW-Authenticate", "Basic realm=\"Skep\", charset=\"UTF-8\"");
            return refuse(exchange, 401, "The user or the password is missing or wrong.");
        }
        Route route = routes.get(name);
        if (route == null) {
            return refuse(exchange, 404, "There is no such page.");
        }
        long length = Long.parseLong(Objects.requireNonNullElse(headers.getFirst("Content-Length"), "0"));
        // A request past the limit is never held.
        long held = length > requestBytes ? 0 : length;
        largeRequests.enter(held);
        try {
            return pass(exchange, route, user, length, caller);
        } finally {
            largeRequests.leave(held);
        }
    }

    private Response pass(HttpExchange exchange, Route route, User user, long length, Caller caller)
            throws IOException {
        Headers headers = exchange.getRequestHeaders();
        byte[] body = !exchange.getRequestMethod().equals("POST") || length > requestBytes
                ? new byte[0]
                : exchange.getRequestBody().readNBytes(requestBytes + 1);
        if (Math.max(body.length, length) > requestBytes) {
            return refuse(
                    exchange,
                    413,
                    "A request may have at most " + requestBytes
                            + " bytes. Send less at once, or raise --max-request.");
        }
        return route.answer(new Request(
                user,
                exchange.getRequestURI(),
                Objects.requireNonNullElse(headers.getFirst("Content-Type"), ""),
                body,
                headers.getOrDefault("Cookie", List.of()).stream()
                        .flatMap(line -> Arrays.stream(line.split(";", -1)))
                        .map(String::strip)
                        .toList(),
                exchange.getRemoteAddress().toString(),
                caller));
    }

    /** Most clients send all of a request before they read, and would see only a broken connection if it went unread. */
    private Response refuse(HttpExchange exchange, int status, String reason) throws IOException {
        byte[] discarded = new byte[1 << 16];
        InputStream body = exchange.getRequestBody();
        for (long left = 4L * requestBytes; left > 0 && body.readNBytes(discarded, 0, discarded.length) > 0; ) {
            left -= discarded.length;
        }
        return Response.text(status, reason);
    }
}
