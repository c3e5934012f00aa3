package dev.skep.test;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Passes bytes between clients and a server on the loopback address, and on demand hangs up in place of a response. */
final class LossyProxy implements AutoCloseable {
    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<Socket> sockets = new CopyOnWriteArrayList<>();
    private final AtomicReference<@Nullable Pattern> doomed = new AtomicReference<>();
    private final AtomicInteger lost = new AtomicInteger();
    private final AtomicInteger chunked = new AtomicInteger();

    LossyProxy(String server) throws IOException {
        Future<?> unused = threads.submit(() -> {
            while (true) {
                Socket client = listener.accept();
                Socket upstream;
                try {
                    upstream = new Socket(
                            InetAddress.getLoopbackAddress(), URI.create(server).getPort());
                } catch (ConnectException e) {
                    listener.close();
                    client.close();
                    throw e;
                }
                sockets.addAll(List.of(client, upstream));
                AtomicBoolean losing = new AtomicBoolean();
                pump(client, upstream, text -> {
                    Pattern wanted = doomed.get();
                    if (wanted != null && wanted.matcher(text).find() && doomed.compareAndSet(wanted, null)) {
                        losing.set(true);
                    }
                    return true;
                });
                pump(upstream, client, text -> {
                    chunked.addAndGet(text.contains("chunked") ? 1 : 0);
                    return !losing.get() || lost.incrementAndGet() < 0;
                });
            }
        });
    }

    String url() {
        return "http://127.0.0.1:" + listener.getLocalPort();
    }

    /** The server answers the next request that holds this pattern, and its client hears nothing. */
    void loseResponseTo(String pattern) {
        doomed.set(Pattern.compile(pattern, Pattern.CASE_INSENSITIVE));
    }

    /** How many responses were begun before their length was known. */
    int chunked() {
        return chunked.get();
    }

    int lost() {
        return lost.get();
    }

    @Override
    public void close() throws IOException {
        listener.close();
        for (Socket socket : sockets) {
            socket.close();
        }
        threads.shutdownNow();
    }

    private void pump(Socket from, Socket to, Predicate<String> passes) {
        Future<?> unused = threads.submit(() -> {
            try (from;
                    to) {
                to.setTcpNoDelay(true);
                byte[] buffer = new byte[1 << 16];
                for (int size = from.getInputStream().read(buffer);
                        size > 0 && passes.test(new String(buffer, 0, size, ISO_8859_1));
                        size = from.getInputStream().read(buffer)) {
                    to.getOutputStream().write(buffer, 0, size);
                }
            }
            return true;
        });
    }
}
