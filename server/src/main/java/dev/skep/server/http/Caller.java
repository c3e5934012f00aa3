package dev.skep.server.http;

/** The client that waits for the answer to a request. */
public interface Caller {
    /**
     * From now on, runs {@code onGone} if the client goes away. If the answer takes long, it starts with the status 200
     * and with repeats of {@code filler}, which the client must skip; its own status and cookie are then not sent.
     */
    void watch(String contentType, byte[] filler, Runnable onGone);
}
