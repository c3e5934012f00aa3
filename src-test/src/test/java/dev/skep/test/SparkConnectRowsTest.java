package dev.skep.test;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each statement runs on the embedded engine for one table, and on Spark for a copy of it. The two must come out alike. */
@NeedsServices
class SparkConnectRowsTest extends SparkConnectCase {
    private static final String TABLE = "<t>";

    @ParameterizedTest
    @ValueSource(
            strings = {
                "USING parquet OPTIONS (compression 'gzip')", "STORED AS ORC",
                "USING csv OPTIONS (header 'true', sep '|', multiLine 'true', compression 'gzip')", "USING json",
                "ROW FORMAT DELIMITED FIELDS TERMINATED BY ';' ESCAPED BY '\\\\' NULL DEFINED AS 'none' TBLPROPERTIES ('serialization.escape.crlf' = 'true')"
            })
    void writesEachFormat(String format) throws SQLException, IOException {
        define("CREATE TABLE <t> (n BIGINT, c CHAR(4), m DECIMAL(9, 2), d DATE, ts TIMESTAMP, Shop STRING) " + format
                + " PARTITIONED BY (Shop)");
        compare(
                "INSERT INTO <t> SELECT n, nullif(k, 1)::STRING, n / 7, DATE '2024-02-28' + n, TIMESTAMP '2024-03-10 01:30:00.123456'"
                        + " + make_dt_interval(0, n), array('a/b:c', NULL, 'x y=%')[k] FROM source");
        assertThat(endings("there")).isEqualTo(endings("here"));
    }

    @Test
    void overwritesInEveryMode() throws SQLException {
        define("CREATE TABLE <t> (n INT, day DATE, k INT) USING parquet PARTITIONED BY (day, k)");
        compare("INSERT INTO <t> SELECT n, DATE '2024-01-01' + n % 2, k FROM source");
        compare("INSERT OVERWRITE <t> PARTITION (day = '2024-01-01', k) SELECT n + 100, k FROM <t> WHERE k = 0");
        compare("INSERT OVERWRITE <t> WITH (partitionOverwriteMode = 'dynamic') VALUES (7, DATE '2024-01-02', 1)");
        compare("INSERT OVERWRITE <t> PARTITION (day = '2024-01-02', k = 2) SELECT n FROM source WHERE n < 0");
        compare("INSERT OVERWRITE <t> PARTITION (day = '2024-01-02', k = 1) IF NOT EXISTS VALUES (8)");
        compare("INSERT OVERWRITE <t> PARTITION (day = NULL, k = '05') IF NOT EXISTS VALUES (9)");
    }

    @Test
    void matchesColumnsAndFillsDefaults() throws SQLException {
        define(
                "CREATE TABLE <t> (a TINYINT, `b c` STRING DEFAULT 'it\\'s', s STRUCT<x: INT, y: STRING>, p STRING) USING orc PARTITIONED BY (p)");
        compare("INSERT INTO <t> PARTITION (p = 'o''clock') (a) VALUES (1.9), (2)");
        compare(
                "INSERT INTO <t> VALUES (3, DEFAULT, NULL, '${spark.master}'), (4, 'a''b' /* ' */ \"\\n🐝\", struct(1, 2), current_database())");
        compare(
                "WITH few AS (SELECT * FROM source WHERE n < 3) INSERT INTO <t> BY NAME SELECT named_struct('y', 'why', 'x', n) AS s, k AS P FROM few");
        compare(
                "FROM source INSERT INTO <t> (a, p) SELECT n, 'low' WHERE n < 2 INSERT INTO <t> (p, a) SELECT 'high', n WHERE n > 27");
        define("SET spark.sql.storeAssignmentPolicy=LEGACY");
        compare("INSERT INTO <t> (a) SELECT 'no number'");
    }

    @Test
    void createsATableFromAView() throws SQLException {
        embedded.run(
                "CREATE VIEW nested AS SELECT k, map(n, array(n, NULL)) AS m, TIMESTAMP_NTZ '2024-01-01 01:02:03' AS wall FROM source");
        compare("CREATE TABLE <t> USING parquet PARTITIONED BY (k) AS SELECT * FROM nested");
    }

    @ParameterizedTest
    @ValueSource(strings = {"USING parquet", "STORED AS TEXTFILE"})
    void fillsTheSameBuckets(String format) throws SQLException {
        define("CREATE TABLE <t> (n INT, k INT) " + format + " CLUSTERED BY (n) SORTED BY (k) INTO 4 BUCKETS");
        compare("INSERT INTO <t> SELECT * FROM source");
        String buckets = "SELECT n, regexp_extract(input_file_name(), '/(\\\\d+_0_)?part.*(_\\\\d{5})\\\\.', 0) != '',"
                + " regexp_extract(input_file_name(), '_(\\\\d{5})\\\\.c', 1) FROM %s ORDER BY n";
        assertThat(embedded.run(buckets.formatted("there")))
                .isEqualTo(embedded.run(buckets.formatted("here")))
                .allMatch(row -> row.get(1).equals("true"));
    }

    @Test
    void sendsParametersAsValues() throws SQLException {
        define(
                "CREATE TABLE <t> (s STRING, n INT, x BINARY, ts TIMESTAMP, m DECIMAL(5, 2), f DOUBLE, a ARRAY<STRING>, z DATE, p STRING) USING parquet PARTITIONED BY (p)");
        for (Database skep : List.of(embedded, onSpark)) {
            String sql =
                    "INSERT INTO <t> PARTITION (p = ?) SELECT ?, ?, ?, ?, ?, ?, ?, ? FROM source WHERE n < ? LIMIT ?";
            try (PreparedStatement insert =
                    skep.connection.prepareStatement(sql.replace(TABLE, skep == onSpark ? "there" : "here"))) {
                Object[] values = {
                    "a'b",
                    "'); DROP TABLE source; -- \\ ${x} ?\n",
                    " 42",
                    new byte[] {0, -1},
                    Instant.parse("2024-11-03T06:30:00.000001Z"),
                    new BigDecimal("-1.005"),
                    Double.NaN,
                    skep.connection.createArrayOf("STRING", new String[] {"'", null}),
                    null,
                    5,
                    2
                };
                for (int i = 0; i < values.length; i++) {
                    insert.setObject(i + 1, values[i]);
                }
                assertThat(insert.executeUpdate()).isEqualTo(2);
            }
        }
        assertAlike("parameters");
        assertThat(embedded.run("SELECT DISTINCT unix_micros(ts), hex(x) FROM there"))
                .containsExactly(List.of("1730615400000001", "00FF"));
    }

    @Test
    void seesWhatSkepHasWrittenSinceSparkLastRead() throws SQLException {
        define("CREATE TABLE <t> (n INT) STORED AS PARQUET");
        compare("INSERT OVERWRITE <t> SELECT n FROM source");
        embedded.run("INSERT OVERWRITE source VALUES (-1, 0)");
        compare("INSERT OVERWRITE <t> SELECT n FROM source");
        compare("INSERT OVERWRITE <t> SELECT n FROM source WHERE n > 0");
    }

    private void define(String sql) throws SQLException {
        embedded.run(sql.replace(TABLE, "here"));
        onSpark.run(sql.replace(TABLE, "there"));
    }

    private void compare(String sql) throws SQLException {
        assertThat(update(onSpark, sql.replace(TABLE, "there")))
                .as(sql)
                .isEqualTo(update(embedded, sql.replace(TABLE, "here")));
        assertAlike(sql);
    }

    private void assertAlike(String after) throws SQLException {
        assertThat(embedded.run("SELECT * FROM there"))
                .as(after)
                .containsExactlyInAnyOrderElementsOf(embedded.run("SELECT * FROM here"));
        if (embedded.run("DESCRIBE here").toString().contains("Partition")) {
            assertThat(embedded.run("SHOW PARTITIONS there")).as(after).isEqualTo(embedded.run("SHOW PARTITIONS here"));
        }
    }

    /** Each directory of a table, with the ending of its files. */
    private Set<String> endings(String table) throws IOException {
        Path location = directory.resolve(database + ".db").resolve(table);
        try (Stream<Path> files = Files.walk(location)) {
            return files.filter(Files::isRegularFile)
                    .map(file -> location.relativize(file).toString().replaceFirst("part-.*c000", ""))
                    .collect(Collectors.toSet());
        }
    }
}
