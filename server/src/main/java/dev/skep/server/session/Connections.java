package dev.skep.server.session;

import dev.skep.engine.config.Secrets;
import dev.skep.engine.error.Condition;
import dev.skep.engine.error.SkepException;
import dev.skep.jdbc.backend.EmbeddedBackend;
import dev.skep.server.login.User;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.LoggerFactory;

/** A server's open connections. Each is found by its user and its id together, so no user can name another's. */
public final class Connections implements AutoCloseable {
    private static final int LONGEST_ID = 200;
    private static final Duration BETWEEN_FETCHES = Duration.ofSeconds(1);
    private static final Duration POLL = Duration.ofMillis(10);

    private final ServedWarehouse warehouse;
    private final Limits limits;
    private final Map<Key, ServedConnection> open = new ConcurrentHashMap<>();
    private final ClientBytes kept = new ClientBytes();
    private final ScheduledExecutorService expiry =
            Executors.newSingleThreadScheduledExecutor(work -> new Thread(work, "skep-expiry"));
    private volatile boolean stopping;

    /** A user whose role has changed is another user, and has lost the connections of the old role. */
    private record Key(User user, String id) {}

    public Connections(ServedWarehouse warehouse, Limits limits) {
        this.warehouse = warehouse;
        this.limits = limits;
        long period = Math.max(POLL.toMillis(), Math.min(limits.idle().toMillis() / 4, 10_000));
        Future<?> unused = expiry.scheduleWithFixedDelay(this::expire, period, period, TimeUnit.MILLISECONDS);
    }

    /** Opening one that is open changes nothing, since the request may have been sent again. */
    public synchronized ServedConnection open(User user, String id, Map<String, String> settings) {
        requireRunning();
        if (id.length() > LONGEST_ID) {
            throw Condition.MALFORMED_MESSAGE.error("A connection's id has at most " + LONGEST_ID + " characters.");
        }
        return open.computeIfAbsent(new Key(user, id), key -> {
            if (open.size() >= limits.connections()) {
                throw Condition.CONNECTION_REFUSED.error("The server has " + limits.connections()
                        + " connections, the most allowed. Close some, or raise --max-connections.");
            }
            return new ServedConnection(new EmbeddedBackend(warehouse.open(user, settings)), limits.statements(), kept);
        });
    }

    public ServedConnection get(User user, String id) {
        ServedConnection connection = open.get(new Key(user, id));
        if (connection == null) {
            requireRunning();
            throw gone();
        }
        return connection;
    }

    public boolean isStopping() {
        return stopping;
    }

    /** New work is refused once the server is stopping. */
    public void requireRunning() {
        if (stopping) {
            throw stopped();
        }
    }

    public void close(User user, String id) {
        Key key = new Key(user, id);
        ServedConnection connection = open.get(key);
        if (connection != null) {
            connection.stop(Condition.OPERATION_CANCELED.error(
                    "The statement was cancelled, since its connection was closed."));
            discard(key, connection);
        }
    }

    /** As {@link #close(User, String)}, without waiting for the running request. */
    public void abandon(User user, String id) {
        Key key = new Key(user, id);
        ServedConnection connection = open.get(key);
        if (connection != null) {
            connection.stop(clientGone());
            new Thread(() -> discard(key, connection), "skep-abandon").start();
        }
    }

    public static SkepException clientGone() {
        return Condition.OPERATION_CANCELED.error("The statement was cancelled, since its client has gone.");
    }

    /** Lets running statements finish within the limit, cancels the rest, and rolls back every open transaction. */
    @Override
    public void close() {
        synchronized (this) {
            stopping = true;
        }
        expiry.shutdown();
        long start = System.nanoTime();
        while (Duration.ofNanos(System.nanoTime() - start).compareTo(limits.shutdown()) < 0
                && open.values().stream().anyMatch(connection -> connection.isAtWork(BETWEEN_FETCHES))) {
            LockSupport.parkNanos(POLL.toNanos());
        }
        open.values().forEach(connection -> connection.stop(stopped()));
        open.forEach(this::discard);
    }

    private void expire() {
        open.forEach((key, connection) -> {
            if (connection.stopIfIdle(limits.idle(), this::gone)) {
                discard(key, connection);
            }
        });
    }

    private void discard(Key key, ServedConnection connection) {
        try {
            connection.close();
        } catch (RuntimeException e) {
            LoggerFactory.getLogger(Connections.class)
                    .warn("Could not close a connection: {}", Secrets.hiddenIn(e.toString()));
        } finally {
            open.remove(key, connection);
        }
    }

    private SkepException gone() {
        return Condition.CONNECTION_CLOSED.error("The server has no such connection. It was closed, or was idle for "
                + limits.idle().toSeconds()
                + " s, or the server has restarted. What it had not committed is rolled back. Open a new one.");
    }

    private static SkepException stopped() {
        return Condition.CONNECTION_LOST.error(
                "The server is stopping. What this connection had not committed is rolled back.");
    }
}
