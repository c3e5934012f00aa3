package dev.skep.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.jspecify.annotations.Nullable;

/** An answer, whole. */
public record Response(
        int status,
        String contentType,
        byte[] body,
        @Nullable String cookie) {
    public Response(int status, String contentType, byte[] body) {
        this(status, contentType, body, null);
    }

    public Response withCookie(String pair) {
        return new Response(status, contentType, body, pair);
    }

    public static Response text(int status, String text) {
        return new Response(status, "text/plain; charset=utf-8", (text + "\n").getBytes(UTF_8));
    }
}
