package dev.skep.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A server in a JVM of 256 MB, which ends at its first OutOfMemoryError. The slowest tests run only with the peers. */
class SmallHeapTest extends ServerCase {
    private static final List<String> FORMATS =
            List.of("USING parquet", "USING orc", "USING csv", "USING json", "STORED AS TEXTFILE");

    @Test
    void openResultsAreRefusedBeforeTheyFillIt() throws Exception {
        String url = serveInSmallHeap();
        Database client = connect(url);
        for (String format : FORMATS.subList(0, 3)) {
            client.run("DROP TABLE IF EXISTS t");
            client.run("CREATE TABLE t " + format + " AS SELECT id, md5(string(id)) s FROM range(500000)");
            List<ResultSet> open = new ArrayList<>();
            assertThatThrownBy(() -> {
                        while (open.size() < 900) {
                            ResultSet rows = client.connection.createStatement().executeQuery("SELECT * FROM t");
                            assertThat(rows.next()).isTrue();
                            open.add(rows);
                        }
                    })
                    .hasMessageContainingAll("OUT_OF_MEMORY", "open results");
            assertThat(open).as(format).hasSizeGreaterThan(format.contains("orc") ? 5 : 20);
            assertThat(one(connect(url), "SELECT count(*) FROM t WHERE id < 7")).isEqualTo("7");
            assertThat(rest(open.get(open.size() - 1))).isEqualTo(499_999);
            for (ResultSet rows : open) {
                rows.getStatement().close();
            }
        }
    }

    @Test
    void soArePreparedStatements() throws Exception {
        String url = serveInSmallHeap();
        Database client = connect(url);
        String sql = "SELECT " + "? + 1, ".repeat(20_000) + "1";
        assertThatThrownBy(() -> {
                    for (int open = 0; open < 900; open++) {
                        client.connection.prepareStatement(sql);
                    }
                })
                .hasMessageContainingAll("LIMIT_EXCEEDED", "prepared statements");
        try (ResultSet rows =
                connect(url).connection.prepareStatement("SELECT 1").executeQuery()) {
            assertThat(rest(rows)).isOne();
        }
        client.close();
        connect(url).connection.prepareStatement(sql).close();
    }

    @Test
    void rowsHaveLongValues() throws Exception {
        Database client = connect(serveInSmallHeap());
        writeAndRead(client, "repeat(md5(string(id)), 320) s", 12_000);
        for (String query : List.of(
                "SELECT * FROM t0 ORDER BY s",
                "SELECT *, lag(s) OVER (PARTITION BY p ORDER BY id) FROM t0",
                "SELECT a.*, b.s FROM t0 a JOIN t1 b USING (id)",
                "SELECT DISTINCT * FROM t0",
                "SELECT explode(sequence(1, 3000)), s FROM t0 WHERE id < 4",
                "SELECT max(length(repeat(string(id), 9000))) FROM range(12000) WHERE repeat(string(id), 9000) <> '' GROUP BY id")) {
            assertThat(rest(client.connection.createStatement().executeQuery(query)))
                    .as(query)
                    .isEqualTo(12_000);
        }
        assertThat(client.connection.createStatement().executeUpdate("UPDATE t0 SET id = -id WHERE id % 2 = 0"))
                .isEqualTo(6_000);
    }

    @Test
    @NeedsServices
    void aTableHasTwoThousandColumns() throws Exception {
        Database client = connect(serveInSmallHeap());
        String columns = IntStream.range(0, 1999)
                .mapToObj(i -> (i % 2 == 0 ? "id * " + i : "string(id + " + i + ")") + " c" + i)
                .collect(Collectors.joining(", "));
        writeAndRead(client, columns + ", string(id) s", 4_200);
        assertThat(rest(client.connection
                        .createStatement()
                        .executeQuery("SELECT DISTINCT * FROM (TABLE t0 UNION ALL TABLE t0) WHERE id < 900")))
                .isEqualTo(900);
        assertThat(client.connection
                        .createStatement()
                        .executeUpdate("MERGE INTO t0 USING t2 ON t0.id = t2.id WHEN MATCHED THEN UPDATE SET *"))
                .isEqualTo(4_200);
    }

    @Test
    @NeedsServices
    void manyClientsWriteAtOnce() throws Exception {
        String url = serveInSmallHeap();
        connect(url).run("CREATE TABLE t (id BIGINT, s STRING) USING parquet");
        List<Callable<Object>> loads = new ArrayList<>();
        while (loads.size() < 40) {
            Database client = connect(url);
            loads.add(() -> client.run(
                    "INSERT INTO t SELECT id, repeat(string(xxhash64(id)), 3) || rand() FROM range(100000)"));
        }
        for (Future<Object> load : background.invokeAll(loads)) {
            load.get();
        }
        assertThat(one(connect(url), "SELECT count(*) FROM t")).isEqualTo("4000000");
    }

    /** Each table is a copy of the last, and every other one is partitioned. */
    private static void writeAndRead(Database client, String columns, int rows) throws SQLException {
        String source = "SELECT id, " + columns + ", id % 3 p FROM range(" + rows + ")";
        String digest = "SELECT count(*), sum(hash(id, s)) FROM ";
        List<List<String>> expected = client.run(digest + "(" + source + ")");
        for (int i = 0; i < FORMATS.size(); i++) {
            client.run("CREATE TABLE t" + i + " " + FORMATS.get(i) + (i % 2 == 0 ? "" : " PARTITIONED BY (p)") + " AS "
                    + source);
            assertThat(client.run(digest + "t" + i)).isEqualTo(expected);
            source = "SELECT * FROM t" + i;
        }
        assertThat(rest(client.connection.createStatement().executeQuery(source)))
                .isEqualTo(rows);
    }

    private static int rest(ResultSet rows) throws SQLException {
        int count = 0;
        while (rows.next()) {
            count++;
        }
        return count;
    }

    private String serveInSmallHeap() throws IOException {
        Process server = ChildJvm.of(
                        "-Xmx256m",
                        "-XX:+UseG1GC",
                        "-XX:+ExitOnOutOfMemoryError",
                        "-XX:TieredStopAtLevel=1",
                        "dev.skep.cli.Main",
                        "serve",
                        warehouse() + ";sync=false;threads=2",
                        "--port",
                        "0")
                .start();
        closing(() -> server.destroyForcibly().onExit().join());
        return server.inputReader().readLine().replaceFirst(".*jdbc:skep:", "");
    }
}
