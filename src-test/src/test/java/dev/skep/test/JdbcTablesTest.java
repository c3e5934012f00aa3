package dev.skep.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code USING jdbc} with no server. */
class JdbcTablesTest {
    @TempDir
    Path directory;

    @Test
    void readsAndWritesDuckDb() throws SQLException {
        String url = "jdbc:duckdb:" + directory.resolve("duck.db");
        String using = " USING jdbc OPTIONS (url '" + url + "', dbtable 't', autoinstall_known_extensions 'false'";
        String rows =
                "SELECT id, string(id) `a \"b`, id = 3 flag, decimal(id) / 4 m, double(id) d, X'01' x, DATE '1500-01-01' day,"
                        + " TIMESTAMP '2024-02-29 01:02:03.456789' ts, nullif(id, 5) n FROM range(50)";
        try (Database skep = open()) {
            skep.run("CREATE TABLE t" + using + ") AS " + rows);
            skep.run("CREATE TEMP VIEW v" + using
                    + ", partitionColumn 'n', lowerBound 9, upperBound 40, numPartitions 3)");
            assertThat(skep.difference("SELECT * FROM v", rows)).isEmpty();
            assertThat(skep.run("SELECT id FROM v WHERE `a \"b` = '7' AND m > 1 AND n IN (7, 8)"))
                    .containsExactly(List.of("7"));
            skep.run("INSERT OVERWRITE t SELECT * FROM v WHERE id < 10");
            skep.run("INSERT INTO v (id) VALUES (100)");
            assertThat(skep.run("SELECT count(*), sum(id) FROM t")).containsExactly(List.of("11", "145"));
        }
        try (Database duck = new Database(DriverManager.getConnection(url))) {
            assertThat(duck.run("SHOW TABLES")).containsExactly(List.of("t"));
            duck.run("CREATE TABLE skep_stage_5f000000aaaaaaaaaa (n int)");
            duck.run("CREATE TABLE skep_stage_%08xaaaaaaaaaa (n int)"
                    .formatted(Instant.now().getEpochSecond()));
        }
        try (Database skep = open()) {
            skep.run("INSERT INTO t (id) VALUES (1)");
        }
        try (Database duck = new Database(DriverManager.getConnection(url))) {
            assertThat(duck.run("SHOW TABLES"))
                    .hasSize(2)
                    .noneMatch(row -> row.get(0).contains("5f000000"));
        }
    }

    @Test
    void refusesBadOptions() throws SQLException {
        String table = "url 'jdbc:duckdb:', dbtable 'range(3)', ";
        Map<String, String> refusals = Map.of(
                "dbtable 't'",
                "url is required",
                "url 'jdbc:mysql://127.0.0.1/d?password=hunter22', driver 'absent.Driver', dbtable 't'",
                "com.mysql:mysql-connector-j",
                table + "driver 'java.lang.String'",
                "is named java.lang.String",
                table + "query 'SELECT 1'",
                "one of the options dbtable and query",
                table + "partitionColumn 'range'",
                "go together",
                table + "partitionColumn 'range', lowerBound 'x', upperBound 2, numPartitions 2",
                "must be an integer",
                table + "partitionColumn 'range', lowerBound 3, upperBound 2, numPartitions 2",
                "greater than upperBound",
                table + "batchsize 0",
                "batchsize must be from 1",
                table + "customSchema 'absent INT'",
                "no column `absent`",
                table + "passwordEnv 'hunter22'",
                "is not set");
        try (Database skep = open()) {
            refusals.forEach((options, message) -> assertThatThrownBy(
                            () -> skep.run("CREATE TABLE t USING jdbc OPTIONS (" + options + ")"))
                    .hasMessageContaining(message)
                    .hasMessageNotContaining("hunter22"));
        }
    }

    private Database open() throws SQLException {
        return new Database(DriverManager.getConnection("jdbc:skep:" + directory.resolve("warehouse") + ";sync=false"));
    }
}
