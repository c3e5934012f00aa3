package dev.skep.test;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Skep and Spark read each other's Parquet tables. */
@NeedsSpark
class SparkFilesTest {
    private static final String COLUMNS = """
            id INT, flag BOOLEAN, tiny TINYINT, small SMALLINT, big BIGINT, f FLOAT, d DOUBLE, d9 DECIMAL(9,2),
            d18 DECIMAL(18,4), d38 DECIMAL(38,10), s STRING, bytes BINARY, born DATE, ts TIMESTAMP, ntz TIMESTAMP_NTZ,
            a ARRAY<INT>, m MAP<STRING, ARRAY<DATE>>, r STRUCT<x: INT, y: ARRAY<STRUCT<z: STRING>>>,
            day DATE, label STRING""";
    private static final String ROWS = """
            VALUES (1, true, -128, -32768, -9223372036854775808, 1.5, -2.25E100, -9999999.99, 99999999999999.9999,
              -9999999999999999999999999999.9999999999, 'żółw 🐝', X'616263', DATE '1000-03-01',
              TIMESTAMP '1500-06-15 12:34:56.789012', TIMESTAMP_NTZ '0001-01-01 00:00:00', array(1, NULL, 3),
              map('k', array(DATE '1582-10-04', NULL)), named_struct('x', 1, 'y', array(named_struct('z', 'deep'), NULL)),
              DATE '2024-02-29', 'a/b=c: 100%'),
            (2, false, 127, 32767, 9223372036854775807, 0, 0, 0.01, -0.0001, 0.0000000001, '', X'', DATE '9999-12-31',
              TIMESTAMP '1969-12-31 23:59:59.999999', TIMESTAMP_NTZ '2024-03-10 02:30:00', array(), map(),
              named_struct('x', NULL, 'y', NULL), DATE '1970-01-01', 'plain'),
            (3""" + ", NULL".repeat(19) + ")";

    @TempDir
    Path directory;

    @Test
    void sparkReadsSkepsFiles(SparkPeer spark) throws IOException, SQLException {
        SparkPeer.Result expected = writeWithSpark(spark, "CORRECTED");
        try (Warehouse skep = new Warehouse(directory)) {
            skep.run(createTable("by_skep"));
            skep.run("INSERT INTO by_skep " + ROWS);
        }
        assertThat(spark.run(readFiles("by_skep"))).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"CORRECTED", "LEGACY"})
    void skepReadsSparksFiles(String calendar, SparkPeer spark) throws IOException, SQLException {
        SparkPeer.Result expected = writeWithSpark(spark, calendar);
        try (Warehouse skep = new Warehouse(directory)) {
            assertThat(skep.run(readFiles("by_spark"))).isEqualTo(expected.rows());
        }
    }

    /** Spark's default type for timestamps is INT96. */
    private SparkPeer.Result writeWithSpark(SparkPeer spark, String calendar) throws IOException, SQLException {
        spark.run(createTable("by_spark"));
        try {
            spark.run("SET spark.sql.parquet.datetimeRebaseModeInWrite = " + calendar);
            spark.run("SET spark.sql.parquet.int96RebaseModeInWrite = " + calendar);
            spark.run("INSERT INTO by_spark " + ROWS);
        } finally {
            spark.run("RESET spark.sql.parquet.datetimeRebaseModeInWrite");
            spark.run("RESET spark.sql.parquet.int96RebaseModeInWrite");
            spark.run("DROP TABLE by_spark");
        }
        SparkPeer.Result written = spark.run(readFiles("by_spark"));
        assertThat(written.rows()).hasSize(3);
        return written;
    }

    private String createTable(String name) {
        return "CREATE TABLE %s (%s) USING parquet PARTITIONED BY (day, label) LOCATION '%s'"
                .formatted(name, COLUMNS, directory.resolve(name));
    }

    private String readFiles(String name) {
        return "SELECT * FROM parquet.`" + directory.resolve(name) + "` ORDER BY id";
    }
}
