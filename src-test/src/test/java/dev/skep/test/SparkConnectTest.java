package dev.skep.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.Timeout;

/** Where a statement runs, and the promises of a commit when that is on Spark. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Timeout(300)
@NeedsServices
class SparkConnectTest extends SparkConnectCase {
    /** Each task writes a few rows, and then computes for hours. */
    private static final String ENDLESS =
            "INSERT OVERWRITE t SELECT id % 1000 FROM range(0, 1000000000000000, 1, 2) WHERE id % 500000000000000 < 9 OR xxhash64(id) = 0";

    @BeforeEach
    void createTable() throws SQLException {
        embedded.run("CREATE TABLE t (n INT) USING csv");
        embedded.run("INSERT INTO t VALUES (-1)");
    }

    @Test
    void sparksErrorsKeepTheirConditionAndState() throws SQLException {
        assertFails(
                () -> onSpark.run("INSERT OVERWRITE t SELECT CAST(1 / (n - 20) AS INT) FROM source"),
                "22012",
                "[DIVIDE_BY_ZERO]",
                "sc://");
        assertFails(
                () -> onSpark.run("INSERT INTO t SELECT n * 1e12 FROM source"),
                "22003",
                "[CAST_OVERFLOW_IN_TABLE_INSERT]",
                "sc://");
        assertUnchanged();
    }

    @Test
    void cancelStopsTheClustersTasks() throws Exception {
        try (Statement statement = onSpark.connection.createStatement()) {
            FutureTask<Integer> running = startEndless(statement);
            statement.cancel();
            assertThatThrownBy(running::get).hasMessageContaining("[OPERATION_CANCELED]");
        }
        spark().tell("idle");
        assertUnchanged();
    }

    @Test
    void aTimeoutDoesToo() throws Exception {
        try (Statement statement = onSpark.connection.createStatement()) {
            statement.setQueryTimeout(3);
            assertFails(() -> statement.execute(ENDLESS), "HYT00", "[QUERY_TIMEOUT]");
        }
        spark().tell("idle");
        assertUnchanged();
    }

    @Test
    @Order(Integer.MAX_VALUE)
    void aServerThatDiesMidwayChangesNothing() throws Exception {
        try (Statement statement = onSpark.connection.createStatement()) {
            FutureTask<Integer> running = startEndless(statement);
            killSpark();
            assertThatThrownBy(running::get).hasMessageContaining("[CONNECTION_LOST]");
            assertFails(() -> statement.execute(ENDLESS), "08001", "[CANNOT_CONNECT]");
        }
        assertUnchanged();
    }

    @Test
    void belongsToItsTransaction() throws SQLException {
        onSpark.connection.setAutoCommit(false);
        assertThat(update(onSpark, "INSERT INTO t SELECT n FROM source")).isEqualTo(30);
        assertThat(onSpark.run("SELECT count(*) FROM t")).containsExactly(List.of("31"));
        assertUnchanged();
        assertRefused("INSERT INTO t SELECT * FROM t", "this transaction has written");
        onSpark.connection.rollback();
        assertUnchanged();

        update(onSpark, "INSERT OVERWRITE t SELECT n - 1 FROM t");
        embedded.run("INSERT INTO t VALUES (5)");
        assertFails(onSpark.connection::commit, "40001");
    }

    @Test
    void aWriteIdCommitsOnce() throws SQLException {
        for (int rows : List.of(1, 0)) {
            onSpark.run("SET skep.writeId='once'");
            assertThat(update(onSpark, "INSERT INTO t VALUES (1)")).isEqualTo(rows);
        }
        assertThat(embedded.run("SELECT count(*) FROM t")).containsExactly(List.of("2"));
    }

    @Test
    void refusesByNameWhatAutoRunsHere() throws SQLException {
        onSpark.run("CREATE TEMPORARY VIEW mine AS SELECT 1");
        onSpark.run("CREATE TABLE headed (n INT) STORED AS TEXTFILE TBLPROPERTIES ('skip.header.line.count' = '1')");
        onSpark.run("CREATE TABLE words (s STRING) USING csv");
        onSpark.run("CREATE TABLE hashed (k VARCHAR(3)) CLUSTERED BY (k) INTO 2 BUCKETS STORED AS ORC");
        String files = directory.resolve(database + ".db/source").toString();
        Map<String, String> obstacles = Map.of(
                "INSERT INTO t SELECT * FROM mine",
                "temporary view `mine`",
                "INSERT INTO t SELECT n FROM parquet.`" + files + "`",
                "local files",
                "INSERT INTO t SELECT n FROM read_files('" + files + "')",
                "read_files",
                "INSERT INTO headed VALUES (1)",
                "skip.header.line.count",
                "INSERT INTO words VALUES ('a')",
                "a line break",
                "INSERT INTO hashed VALUES ('a')",
                "other buckets",
                "INSERT INTO t SELECT length(current_user())",
                "current_user",
                "INSERT OVERWRITE DIRECTORY '" + directory.resolve("out") + "' USING csv SELECT 1",
                "a directory");
        obstacles.forEach(this::assertRefused);
        try (PreparedStatement batch = onSpark.connection.prepareStatement("INSERT INTO t VALUES (?)")) {
            batch.setInt(1, 1);
            batch.addBatch();
            assertFails(batch::executeBatch, "0A000", "a batch of parameters");
        }
        onSpark.run("SET skep.runOn=auto");
        onSpark.run("SET skep.spark.minInput=1");
        for (String sql : obstacles.keySet()) {
            assertThat(update(onSpark, sql)).isPositive();
        }
        assertThat(explain("INSERT INTO t SELECT * FROM mine"))
                .contains("runs here, because it reads the temporary view");
    }

    @Test
    void autoGoesByTheSizeOfWhatIsRead() throws SQLException {
        embedded.run(
                "CREATE TABLE lines USING text PARTITIONED BY (p) AS SELECT repeat('x', 999) AS line, n AS p FROM source");
        onSpark.run("SET skep.runOn=auto");
        String sql = "INSERT INTO t SELECT length(line) FROM lines WHERE p < ";
        assertThat(explain(sql + 30)).contains("runs here, because its input of 30000 bytes");
        onSpark.run("SET skep.spark.minInput=2000");
        assertThat(explain(sql + 2)).contains("runs here, because its input of 2000 bytes");
        assertThat(explain(sql + 3))
                .contains("runs on Spark at " + spark().address)
                .doesNotContain("made-up");
        assertThat(update(onSpark, sql + 3)).isEqualTo(3);

        try (Statement statement = onSpark.connection.createStatement()) {
            assertThat(statement.executeUpdate(sql + "3 QUALIFY row_number() OVER (ORDER BY p) = 1"))
                    .isOne();
            assertThat(statement.getWarnings().getMessage()).contains("[RAN_HERE]", "PARSE_SYNTAX_ERROR");
        }
        assertThat(onSpark.run("SET").toString()).contains("sc://").doesNotContain("made-up");
    }

    @Test
    void needsTheRightTokenAndAMetastore() throws SQLException {
        onSpark.run("SET skep.spark.url=" + spark().address + "/?use_ssl=false&token=other");
        assertFails(() -> onSpark.run("INSERT INTO t VALUES (1)"), "08004", "token");
        try (Database alone = new Database(DriverManager.getConnection(
                "jdbc:skep:" + directory.resolve("alone") + ";skep.runOn=spark;spark=" + spark().address))) {
            assertFails(() -> alone.run("CREATE TABLE t AS SELECT 1"), "0A000", "no metastore");
        }
    }

    @Test
    void dropsTheTableThatADeadWriterLeft() throws SQLException, IOException {
        java.nio.file.Path swept = directory.resolve("swept");
        embedded.run("CREATE TABLE skep_staging_" + "0".repeat(32) + " (n INT) USING csv LOCATION '" + swept + "'");
        java.nio.file.Files.deleteIfExists(swept);
        update(onSpark, "INSERT INTO t VALUES (1)");
        assertThat(embedded.run("SHOW TABLES")).hasSize(2);
    }

    @Test
    void onlyTheFullJarHoldsTheClient() throws IOException {
        String url = url() + ";skep.runOn=spark;database=" + database;
        String insert = "INSERT INTO t SELECT n FROM source";
        assertThat(SkepProcess.runFrom(OneJarTest.JAR, List.of(), url, insert))
                .singleElement()
                .asString()
                .contains("[MISSING_LIBRARY]", "skep-driver-full.jar", "dev.skep:skep-spark-connect");
        List<String> lines = SkepProcess.runFrom(
                OneJarTest.FULL_JAR,
                List.of(),
                url,
                insert,
                "SELECT count(*) FROM t",
                "INSERT INTO t SELECT CAST(1 / n AS INT) FROM source");
        assertThat(lines).startsWith("[]", "[[31]]").element(2).asString().startsWith("[DIVIDE_BY_ZERO]");
    }

    private FutureTask<Integer> startEndless(Statement statement) throws IOException {
        FutureTask<Integer> running = new FutureTask<>(() -> statement.executeUpdate(ENDLESS));
        new Thread(running).start();
        spark().tell("busy");
        return running;
    }

    private String explain(String sql) throws SQLException {
        return onSpark.run("EXPLAIN " + sql).get(0).get(0);
    }

    private void assertUnchanged() throws SQLException {
        assertThat(embedded.run("SELECT * FROM t")).containsExactly(List.of("-1"));
    }

    private void assertRefused(String sql, String obstacle) {
        assertFails(() -> onSpark.run(sql), "0A000", "cannot be handed to Spark", obstacle);
    }

    private static void assertFails(ThrowingCallable step, String sqlState, String... words) {
        assertThatThrownBy(step).isInstanceOfSatisfying(SQLException.class, error -> {
            assertThat(words).allSatisfy(word -> assertThat(error.getMessage()).contains(word));
            assertThat(error.getSQLState()).isEqualTo(sqlState);
        });
    }
}
