package dev.skep.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.skep.server.ServerOptions;
import dev.skep.server.WarehouseServer;
import dev.skep.server.login.User;
import dev.skep.server.login.UsersFile;
import dev.skep.server.session.Limits;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/** A test with a server of its own on the loopback address. What it opens is closed after it. */
abstract class ServerCase {
    static final String ENDLESS = "SELECT count(*) FROM range(1000000000000000) WHERE id % 7 = 3";
    static final String ENDLESS_WRITE =
            "INSERT INTO t SELECT CAST(id % 1000 AS INT) FROM range(1000000000000000) WHERE id % 100000 = 0";

    @TempDir
    Path directory;

    final ExecutorService background = Executors.newCachedThreadPool();
    private final Deque<AutoCloseable> opened = new ArrayDeque<>();

    @AfterEach
    void closeAll() throws Exception {
        background.shutdownNow();
        for (AutoCloseable each : opened) {
            each.close();
        }
    }

    <T extends AutoCloseable> T closing(T resource) {
        opened.push(resource);
        return resource;
    }

    Path warehouse() {
        return directory.resolve("warehouse");
    }

    ServerOptions options() {
        return ServerOptions.local(warehouse() + ";sync=false");
    }

    WarehouseServer serve(ServerOptions options) {
        return closing(new WarehouseServer(options));
    }

    WarehouseServer serve(int connections, int statements, Duration idle, Duration shutdown) {
        return serve(options().withLimits(new Limits(1 << 16, connections, statements, idle, shutdown)));
    }

    /** Ann may write, and Bob may only read. */
    ServerOptions withUsers() {
        Path file = directory.resolve("users");
        UsersFile.put(file, new User("ann", true), "ann's word".toCharArray());
        UsersFile.put(file, new User("bob", false), "bobs".toCharArray());
        return options().withUsers(file);
    }

    Database connect(String address) throws SQLException {
        return closing(new Database(DriverManager.getConnection("jdbc:skep:" + address)));
    }

    Database connectStock(String address, String serialization) throws SQLException {
        return closing(new Database(
                DriverManager.getConnection("jdbc:avatica:remote:url=" + address + ";serialization=" + serialization)));
    }

    /** Starts a statement, and returns once the server has staged something for the table t. */
    Future<Boolean> startWriting(Statement statement, String sql) throws InterruptedException {
        Future<Boolean> running = background.submit(() -> statement.execute(sql));
        await(() -> hasStaging() || running.isDone());
        return running;
    }

    boolean hasStaging() {
        String[] names = warehouse().resolve("t").toFile().list();
        return names != null && Arrays.stream(names).anyMatch(name -> name.startsWith(".hive-staging"));
    }

    static void await(BooleanSupplier condition) throws InterruptedException {
        for (int tries = 0; tries < 6000 && !condition.getAsBoolean(); tries++) {
            Thread.sleep(10);
        }
        assertThat(condition.getAsBoolean()).isTrue();
    }

    static String one(Database database, String sql) throws SQLException {
        return database.run(sql).get(0).get(0);
    }

    static Throwable assertFails(String state, Executable action) {
        SQLException error = assertThrows(SQLException.class, action);
        assertThat(error.getSQLState()).as(error.getMessage()).isEqualTo(state);
        return error;
    }

    static Throwable assertFails(String state, Future<?> running) {
        return assertFails(state, () -> {
            throw assertThrows(ExecutionException.class, running::get).getCause();
        });
    }
}
