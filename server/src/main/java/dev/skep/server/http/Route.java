package dev.skep.server.http;

/** What answers one method at one path. Many threads call it at once. */
public interface Route {
    Response answer(Request request);
}
