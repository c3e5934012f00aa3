package dev.skep.test;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Parquet files that pyarrow and DuckDB wrote, and the settings that choose how Skep writes its own. */
class ParquetTablesTest extends WarehouseCase {
    private String duckDb(String sql) throws SQLException {
        try (Database duck = Database.duckDb()) {
            return duck.run(sql.replace("$DIR", directory.toString())).toString();
        }
    }

    private void copyFromDuckDb(String query, String table) throws IOException, SQLException {
        Files.createDirectories(directory.resolve(table));
        duckDb("COPY (" + query + ") TO '$DIR/" + table + "/a.parquet'");
    }

    private String physicalTypes(String table) throws SQLException {
        return duckDb("SELECT string_agg(coalesce(type, name), ' ') FROM parquet_schema('$DIR/warehouse/" + table
                + "/*.parquet')");
    }

    @Test
    void aColumnOfTheNullTypeTakesAnyType() throws Exception {
        Path files = SharedFiles.resolve("data/reports/nullcol");
        run("CREATE EXTERNAL TABLE n (id BIGINT, note STRING) STORED AS PARQUET LOCATION '" + files + "'");
        for (String source : List.of("n", "parquet.`" + files + "`", "read_files('" + files + "')")) {
            assertThat(run("SELECT id, note, typeof(note) FROM " + source)).isEqualTo("1|null|string; 2|x|string");
            assertThat(run("SELECT id FROM " + source + " WHERE note = 'x'")).isEqualTo("2");
        }
        run("CREATE TABLE lists (note ARRAY<DATE>) USING parquet LOCATION '" + files.resolve("a.parquet") + "'");
        assertThat(run("SELECT * FROM lists")).isEqualTo("null");
        assertThat(run(
                        "CREATE TABLE copy AS SELECT * FROM parquet.`" + files.resolve("a.parquet") + "`",
                        "SELECT id, note FROM copy"))
                .isEqualTo("1|null");
    }

    @Test
    void nanosecondsAreReadOnlyIfNoDigitIsLost() throws IOException, SQLException {
        copyFromDuckDb("SELECT TIMESTAMP_NS '1960-05-06 07:08:09.000001' AS t", "whole");
        assertThat(run("SELECT t, typeof(t) FROM parquet.`$DIR/whole` WHERE t < '1961-01-01'"))
                .isEqualTo("1960-05-06 07:08:09.000001|timestamp_ntz");
        copyFromDuckDb("SELECT TIMESTAMP_NS '1970-01-01 00:00:01.000000007' AS t", "fine");
        assertRefused("SELECT * FROM parquet.`$DIR/fine`", "`t`", "01.000000007", "nanosAsLong");
        assertThat(run("SET spark.sql.legacy.parquet.nanosAsLong = true", "SELECT * FROM parquet.`$DIR/fine`"))
                .isEqualTo("1000000007");
    }

    @Test
    void settingsChooseTheInferredTypes() throws IOException, SQLException {
        copyFromDuckDb("SELECT 'ab'::BLOB AS b, TIMESTAMP '2024-01-01' AS t", "f");
        String types = "SELECT typeof(b), typeof(t) FROM parquet.`$DIR/f`";
        assertThat(run(types)).isEqualTo("binary|timestamp_ntz");
        run("SET spark.sql.parquet.binaryAsString = true", "SET spark.sql.parquet.inferTimestampNTZ.enabled = false");
        assertThat(run(types)).isEqualTo("string|timestamp");
    }

    @Test
    void indexAccessMatchesColumnsAndFieldsByPosition() throws IOException, SQLException {
        copyFromDuckDb("SELECT 1 AS b, 2 AS a, [{'y': 3, 'x': 4}] AS l", "f");
        run(
                "CREATE EXTERNAL TABLE t (a INT, b INT, r ARRAY<STRUCT<x: INT, y: INT>>, added INT) STORED AS PARQUET LOCATION '$DIR/f' TBLPROPERTIES ('parquet.column.index.access' = 'true')");
        assertThat(run("SELECT * FROM t WHERE a = 1")).isEqualTo("1|2|[{3, 4}]|null");
        assertThat(run("SELECT b FROM t WHERE b = 2")).isEqualTo("2");
        assertRefused("ALTER TABLE t DROP COLUMN a", "by position");
    }

    @Test
    void aHiveTableHasInt96AndFixedLengthDecimalsUnlessTheSettingsSayOtherwise() throws SQLException {
        String rows = " AS SELECT TIMESTAMP '2024-01-01 10:00:00.123456' AS t, -1.25 AS d, array(1) AS a";
        run("CREATE TABLE hive STORED AS PARQUET" + rows, "CREATE TABLE spark USING parquet" + rows);
        assertThat(physicalTypes("hive")).contains("INT96 FIXED_LEN_BYTE_ARRAY a bag");
        assertThat(physicalTypes("spark")).contains("INT64 INT32 a list");
        assertThat(duckDb("SELECT t, d, a[1] FROM '$DIR/warehouse/hive/*.parquet' WHERE d < 0"))
                .isEqualTo("[[2024-01-01 10:00:00.123456, -1.25, 1]]");

        run(
                "SET spark.sql.parquet.writeLegacyFormat = false",
                "SET spark.sql.parquet.outputTimestampType = TIMESTAMP_MILLIS");
        run("CREATE TABLE modern STORED AS PARQUET" + rows);
        assertThat(physicalTypes("modern")).contains("INT64 INT32 a list");
        assertThat(run("SELECT t FROM modern")).isEqualTo("2024-01-01 10:00:00.123");
        assertThat(run("UPDATE hive SET d = 2", "SELECT t FROM hive")).isEqualTo("2024-01-01 10:00:00.123456");

        run("SET spark.sql.parquet.writeLegacyFormat = true", "SET spark.sql.parquet.outputTimestampType = INT96");
        run("CREATE TABLE legacy USING parquet" + rows);
        assertThat(physicalTypes("legacy")).contains("INT96 FIXED_LEN_BYTE_ARRAY a bag");
    }

    @Test
    void impalasInt96IsOnTheSessionsClock() throws IOException, SQLException {
        run("CREATE TABLE t STORED AS PARQUET AS SELECT TIMESTAMP '2024-01-01 10:00:00' AS t");
        run("SET TIME ZONE '+02:00'", "SET spark.sql.parquet.int96TimestampConversion = true");
        assertThat(run("SELECT * FROM t")).isEqualTo("2024-01-01 12:00:00");
        Path file = skep.directory.resolve("t").resolve(skep.dataFiles("t").get(0));
        String bytes = Files.readString(file, StandardCharsets.ISO_8859_1);
        Files.writeString(file, bytes.replace("parquet-mr", "impala-4.0"), StandardCharsets.ISO_8859_1);
        assertRefused("SELECT * FROM t", "footer does not match its checksum");
        assertThat(run("SET parquet.page.verify-checksum.enabled = false", "SELECT * FROM t"))
                .isEqualTo("2024-01-01 10:00:00");
    }

    @Test
    void theRebaseModeSaysWhatAnUnmarkedFileHolds() throws IOException, SQLException {
        copyFromDuckDb("SELECT DATE '1000-03-07' AS d, TIMESTAMPTZ '1000-03-07 10:00:00+00' AS t", "f");
        String query = "SELECT * FROM parquet.`$DIR/f`";
        assertThat(run(query)).isEqualTo("1000-03-07|1000-03-07 10:00:00");
        run("SET spark.sql.parquet.datetimeRebaseModeInRead = EXCEPTION");
        assertRefused(query, "READ_ANCIENT_DATETIME", "a.parquet");
        run("CREATE TABLE t USING parquet OPTIONS (datetimeRebaseMode 'LEGACY') LOCATION '$DIR/f'");
        assertThat(run("SELECT * FROM t WHERE d < '1000-03-02'")).isEqualTo("1000-03-01|1000-03-01 10:00:00");
    }

    @Test
    void hivesMarkSaysWhichCalendarItsDatesAreIn() throws IOException, SQLException {
        Files.createDirectories(directory.resolve("f"));
        duckDb(
                "COPY (SELECT DATE '1000-03-07' AS d) TO '$DIR/f/a.parquet' (KV_METADATA {'writer.date.proleptic': 'false'})");
        assertThat(run("SELECT * FROM parquet.`$DIR/f`")).isEqualTo("1000-03-01");
    }

    @Test
    void theRebaseModeChoosesTheCalendarOfNewFiles() throws SQLException {
        String rows = " STORED AS PARQUET AS SELECT DATE '1000-03-01' AS d, TIMESTAMP '1000-03-01 10:00:00' AS t";
        run("SET spark.sql.parquet.int96RebaseModeInWrite = EXCEPTION");
        assertRefused("CREATE TABLE t" + rows, "WRITE_ANCIENT_DATETIME", "`t`");
        run(
                "SET spark.sql.parquet.int96RebaseModeInWrite = LEGACY",
                "SET spark.sql.parquet.datetimeRebaseModeInWrite = LEGACY");
        assertThat(run("CREATE TABLE t" + rows, "SELECT * FROM t WHERE d = '1000-03-01'"))
                .isEqualTo("1000-03-01|1000-03-01 10:00:00");
        assertThat(duckDb("SELECT d::TEXT, t::TEXT FROM '$DIR/warehouse/t/*.parquet'"))
                .isEqualTo("[[1000-03-07, 1000-03-07 10:00:00]]");
        assertRefused("INSERT INTO t SELECT DATE '1582-10-10', NULL", "1582-10-10");
    }
}
