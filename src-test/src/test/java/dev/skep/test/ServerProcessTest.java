package dev.skep.test;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** {@code skep serve} in a JVM of its own, with a heap of 256 MB. */
@EnabledIfSystemProperty(named = SparkPeer.HOME, matches = ".+", disabledReason = "It runs only with -Ppeers.")
public class ServerProcessTest extends ServerCase {
    private static final int CLIENTS = 32;

    private Process server;
    private String url;

    /** A child's main: reads ten million rows, and ends without closing anything. */
    public static void main(String[] arguments) throws SQLException {
        ResultSet rows = DriverManager.getConnection("jdbc:skep:" + arguments[0])
                .createStatement()
                .executeQuery("SELECT id, lpad(string(id), 60, 'x') FROM range(10000000)");
        long count = 0;
        long sum = 0;
        for (; rows.next(); count++) {
            sum += rows.getLong(1) + rows.getString(2).length();
        }
        System.out.println(count + " " + sum);
    }

    @BeforeEach
    void start() throws IOException {
        server = ChildJvm.of(
                        "-Xmx256m",
                        "dev.skep.cli.Main",
                        "serve",
                        warehouse().toString(),
                        "--port",
                        "0",
                        "--shutdown-timeout",
                        "1s")
                .start();
        closing((AutoCloseable) () -> server.destroyForcibly().waitFor());
        url = server.inputReader().readLine().replaceFirst(".*jdbc:skep:", "");
    }

    @Test
    void tenMillionRowsStreamThroughSmallHeaps() throws Exception {
        Process client = ChildJvm.of("-Xmx256m", getClass().getName(), url).start();
        assertThat(client.inputReader().lines()).containsExactly("10000000 " + (49_999_995_000_000L + 600_000_000));
        assertThat(client.waitFor()).isZero();
    }

    @Test
    void sigtermInMidWriteLeavesTheTableAsItWas() throws Exception {
        Database skep = connect(url);
        skep.run("CREATE TABLE t (a INT)");
        skep.run("INSERT INTO t VALUES (1)");
        Future<Boolean> running = startWriting(skep.connection.createStatement(), ENDLESS_WRITE);
        server.toHandle().destroy();
        assertFails("08006", running);
        server.waitFor();
        assertThat(hasStaging()).isFalse();
        assertThat(one(connect(warehouse().toString()), "SELECT count(*) FROM t"))
                .isEqualTo("1");
    }

    @Test
    @Tag("slow")
    void manyClientsLoseNothingAndLeaveNothing() throws Exception {
        Database skep = connect(url);
        skep.run("CREATE TABLE t (n INT) PARTITIONED BY (client INT)");
        int[] written = new int[CLIENTS];
        work(written, Duration.ofSeconds(10));
        await(() -> threads("skep-http") == 0);
        long threads = threads("");
        long heap = liveBytes();
        work(written, Duration.ofSeconds(50));
        await(() -> threads("skep-http") == 0);
        System.out.printf(
                "%d rows; threads %d -> %d; live heap %d -> %d%n",
                Arrays.stream(written).sum(), threads, threads(""), heap, liveBytes());
        assertThat(threads("")).isLessThanOrEqualTo(threads);
        assertThat(liveBytes()).isLessThan(heap + (4 << 20));
        assertThat(skep.run("SELECT count(*), count(DISTINCT n), max(n) + 1 FROM t GROUP BY client ORDER BY client"))
                .isEqualTo(Arrays.stream(written)
                        .mapToObj(rows -> Collections.nCopies(3, "" + rows))
                        .toList());
    }

    private void work(int[] written, Duration time) throws Exception {
        long end = System.nanoTime() + time.toNanos();
        List<Callable<Boolean>> clients = IntStream.range(0, CLIENTS)
                .<Callable<Boolean>>mapToObj(client -> () -> {
                    Random random = new Random(client);
                    do {
                        written[client] = visit(client, written[client], random);
                    } while (System.nanoTime() < end);
                    return true;
                })
                .toList();
        for (Future<Boolean> client : background.invokeAll(clients)) {
            client.get();
        }
    }

    /** Connects, writes a batch that it may roll back, and reads its rows. Returns how many it has now. */
    private int visit(int client, int before, Random random) throws SQLException {
        try (Database skep = new Database(DriverManager.getConnection("jdbc:skep:" + url))) {
            boolean autoCommit = random.nextBoolean();
            skep.connection.setAutoCommit(autoCommit);
            PreparedStatement insert = skep.connection.prepareStatement("INSERT INTO t VALUES (?, " + client + ")");
            int after = before + 1 + random.nextInt(50);
            for (int n = before; n < after; n++) {
                insert.setInt(1, n);
                insert.addBatch();
            }
            insert.executeBatch();
            if (!autoCommit && before > 0 && random.nextInt(4) == 0) {
                skep.connection.rollback();
                after = before;
            } else if (!autoCommit) {
                skep.connection.commit();
            }
            assertThat(skep.run("SELECT n FROM t WHERE client = " + client)).hasSize(after);
            return after;
        }
    }

    /** Counts Java's threads, and not the compiler's, which come and go. */
    private long threads(String prefix) {
        return jcmd("Thread.print")
                .filter(line ->
                        line.startsWith("\"" + prefix) && line.contains(" #") && !line.contains("CompilerThread"))
                .count();
    }

    private long liveBytes() {
        return jcmd("GC.class_histogram")
                .filter(line -> line.startsWith("Total"))
                .mapToLong(line -> Long.parseLong(line.replaceFirst(".*\\s", "")))
                .findFirst()
                .orElseThrow();
    }

    private Stream<String> jcmd(String command) {
        try (InputStream out = new ProcessBuilder(ChildJvm.tool("jcmd"), "" + server.pid(), command)
                .start()
                .getInputStream()) {
            List<String> lines = new String(out.readAllBytes(), UTF_8).lines().toList();
            assertThat(lines).hasSizeGreaterThan(10);
            return lines.stream();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
