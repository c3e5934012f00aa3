package dev.skep.server.avatica;

import dev.skep.server.http.Request;
import dev.skep.server.http.Response;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;

/**
 * Keeps one connection's writes from running twice. Avatica's client sends a request again when its response is lost,
 * in the very bytes of a deliberate repeat. So each response to a write sets a cookie for its statement: a repeat bears
 * that cookie, and a resent request cannot. For a client that keeps no cookies, only the same socket proves that the
 * response arrived.
 */
final class Receipts {
    /** Set when a connection opens, to learn whether the client keeps cookies. */
    static final String PROBE = "skep=1";

    private final Map<Integer, Receipt> lastWrites = new HashMap<>();

    private record Receipt(byte[] digest, String cookie, String socket, Response response) {}

    /** The answer to a request that has already run and whose response the client has not seen. */
    Optional<Response> ofResent(int statement, Request request, Supplier<Response> whenInDoubt) {
        Receipt last = lastWrites.get(statement);
        if (last == null || !Arrays.equals(last.digest, digest(request))) {
            return Optional.empty();
        }
        if (request.cookies().contains(PROBE)) {
            return request.cookies().contains(last.cookie) ? Optional.empty() : Optional.of(last.response);
        }
        if (request.socket().equals(last.socket)) {
            return Optional.empty();
        }
        lastWrites.put(statement, new Receipt(last.digest, last.cookie, request.socket(), last.response));
        return Optional.of(whenInDoubt.get());
    }

    Response issue(int statement, Request request, Response response) {
        String cookie = name(statement) + "="
                + Long.toString(ThreadLocalRandom.current().nextLong() >>> 1, Character.MAX_RADIX);
        Response marked = response.withCookie(cookie);
        lastWrites.put(statement, new Receipt(digest(request), cookie, request.socket(), marked));
        return marked;
    }

    Optional<Response> last(int statement) {
        return Optional.ofNullable(lastWrites.get(statement)).map(Receipt::response);
    }

    void forget(int statement) {
        lastWrites.remove(statement);
    }

    /** After a rollback, a write that is sent again must run again. */
    void forgetAll() {
        lastWrites.clear();
    }

    static Response withoutCookie(int statement, Response response) {
        return response.withCookie(name(statement) + "=; Max-Age=0");
    }

    private static String name(int statement) {
        return "skep" + statement;
    }

    private static byte[] digest(Request request) {
        try {
            return MessageDigest.getInstance("SHA-256").digest(request.body());
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("This JDK lacks SHA-256", e);
        }
    }
}
