package dev.skep.server.http;

import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.util.Set;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * The way back to one request's client. The JDK's server learns that a client has gone only by writing to it, so a slow
 * answer is preceded by filler.
 */
final class Exchange implements Caller, AutoCloseable {
    /** Quicker answers go out whole. */
    private static final long PATIENCE_NANOS = 1_000_000_000;

    private static final int BYTES_PER_WRITE = 1 << 15;

    private final HttpExchange http;
    private final Set<Exchange> watched;
    private final long start = System.nanoTime();
    private final ReentrantLock writing = new ReentrantLock();
    private volatile @Nullable Watch watch;
    private boolean begun;

    private record Watch(String contentType, byte[] filler, Runnable onGone) {}

    /** While it is among {@code watched}, somebody calls {@link #probe} now and then. */
    Exchange(HttpExchange http, Set<Exchange> watched) {
        this.http = http;
        this.watched = watched;
    }

    @Override
    public void watch(String contentType, byte[] filler, Runnable onGone) {
        watch = new Watch(contentType, filler, onGone);
        watched.add(this);
    }

    void probe() {
        if (System.nanoTime() - start < PATIENCE_NANOS || !writing.tryLock()) {
            return;
        }
        Watch now = watch;
        try {
            if (now != null) {
                begin(HttpURLConnection.HTTP_OK, now.contentType, 0);
                http.getResponseBody().write(now.filler);
                http.getResponseBody().flush();
            }
        } catch (IOException e) {
            stopWatching();
            if (now != null) {
                now.onGone.run();
            }
        } finally {
            writing.unlock();
        }
    }

    void send(Response response) throws IOException {
        stopWatching();
        if (response.cookie() != null) {
            http.getResponseHeaders().set("Set-Cookie", response.cookie() + "; Path=/; HttpOnly");
        }
        begin(response.status(), response.contentType(), response.body().length == 0 ? -1 : response.body().length);
        // The JDK keeps a buffer of twice the largest write for as long as the socket is open.
        for (int at = 0; at < response.body().length; at += BYTES_PER_WRITE) {
            http.getResponseBody().write(response.body(), at, Math.min(BYTES_PER_WRITE, response.body().length - at));
        }
    }

    @Override
    public void close() {
        stopWatching();
        http.close();
    }

    private void stopWatching() {
        writing.lock();
        try {
            watch = null;
            watched.remove(this);
        } finally {
            writing.unlock();
        }
    }

    /** A length of 0 is unknown, and -1 is no body. */
    private void begin(int status, String contentType, long length) throws IOException {
        if (!begun) {
            begun = true;
            http.getResponseHeaders().set("Content-Type", contentType);
            http.sendResponseHeaders(status, length);
        }
    }
}
