package dev.skep.test;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Spark trusts the buckets that Skep writes, and puts every value in the same one. */
@NeedsSpark
class SparkBucketsTest {
    private static final String KEYS =
            "flag, tiny, i, big, f, d, short_decimal, long_decimal, s, c, bytes, day, ts, ntz, a, r";
    private static final String COLUMNS = """
            id INT, flag BOOLEAN, tiny TINYINT, i INT, big BIGINT, f FLOAT, d DOUBLE, short_decimal DECIMAL(9,2),
            long_decimal DECIMAL(30,4), s STRING, c CHAR(4), bytes BINARY, day DATE, ts TIMESTAMP, ntz TIMESTAMP_NTZ,
            a ARRAY<STRING>, r STRUCT<x: INT, y: DOUBLE>""";
    private static final String ROWS = """
            SELECT n + 6, n > 0, n, nullif(n * 1000003, 0), n * 90000000001, n / 3, -(n / 7), n * 12.5, n * 1000,
              repeat('żó🐝', n), string(n), binary(concat('é', n)), date_add(DATE '1970-01-01', int(n * 999)),
              timestamp_micros(n * 123456789012345), TIMESTAMP_NTZ '1970-01-01 00:00:00' + n * INTERVAL '1.5' SECOND,
              array(string(n), NULL, 'x'), if(n = 2, NULL, named_struct('x', n, 'y', n / 2))
            FROM (SELECT id - 6 AS n FROM range(0, 13, 1, 1))""";

    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(strings = {"USING parquet", "STORED AS PARQUET"})
    void everyTypeGoesToTheFileThatSparkWouldName(String format, SparkPeer spark) throws IOException, SQLException {
        // Hive has no TIMESTAMP_NTZ.
        String columns = format.startsWith("USING") ? COLUMNS : COLUMNS.replace("TIMESTAMP_NTZ", "TIMESTAMP");
        // HiveReadersTest has the types on which Spark's copy of Hive's hash is wrong.
        String keys = format.startsWith("USING") ? KEYS : "flag, tiny, i, big, short_decimal, long_decimal, s, day, a";
        String create =
                "CREATE TABLE hashed (" + columns + ") " + format + " CLUSTERED BY (" + keys + ") INTO 99991 BUCKETS";
        String names =
                "SELECT id, regexp_replace(input_file_name(), '^.*/|part-\\\\d{5}-[-0-9a-f]{36}', '') FROM hashed ORDER BY id";
        try (Warehouse skep = new Warehouse(directory)) {
            skep.run(create);
            skep.run("INSERT INTO hashed " + ROWS);
            spark.run(create);
            spark.run("INSERT INTO hashed " + ROWS);
            assertThat(skep.run(names)).hasSize(13).isEqualTo(spark.run(names).rows());
        } finally {
            spark.run("DROP TABLE IF EXISTS hashed");
        }
    }

    @Test
    void sparkPrunesAndJoinsByBucket(SparkPeer spark) throws IOException, SQLException {
        String layout = " CLUSTERED BY (k) SORTED BY (k) INTO 8 BUCKETS LOCATION '" + directory + "/";
        List<String> tables = List.of(
                "CREATE TABLE facts (k STRING, n BIGINT) USING parquet" + layout + "facts'",
                "CREATE TABLE dimensions (k STRING, m BIGINT) USING orc" + layout + "dimensions'");
        String pruned = "SELECT n FROM facts WHERE k IN ('k7', 'k123') ORDER BY n";
        String joined = "SELECT /*+ MERGE(d) */ n, m FROM facts f JOIN dimensions d ON f.k = d.k";
        try (Warehouse skep = new Warehouse(directory)) {
            for (String table : tables) {
                skep.run(table);
                spark.run(table);
            }
            skep.run("INSERT INTO facts SELECT concat('k', id * 7 % 500), id FROM range(2000)");
            skep.run("INSERT INTO dimensions SELECT concat('k', id), id FROM range(400)");
            spark.run("SET spark.sql.sources.bucketing.autoBucketedScan.enabled = false");
            // With this, Spark merges the files as they lie, and would lose rows if they were not sorted.
            spark.run("SET spark.sql.legacy.bucketedTableScan.outputOrdering = true");
            assertThat(plan(spark, pruned)).containsPattern("SelectedBucketsCount: [12] out of 8");
            assertThat(spark.run(pruned).rows()).hasSize(8).isEqualTo(skep.run(pruned));
            assertThat(plan(spark, joined))
                    .contains("SortMergeJoin", "Bucketed: true")
                    .doesNotContain("Exchange", "Sort [");
            assertThat(spark.run(joined).rows()).hasSize(1600).containsExactlyInAnyOrderElementsOf(skep.run(joined));
        } finally {
            spark.run("RESET spark.sql.sources.bucketing.autoBucketedScan.enabled");
            spark.run("RESET spark.sql.legacy.bucketedTableScan.outputOrdering");
            spark.run("DROP TABLE IF EXISTS facts");
            spark.run("DROP TABLE IF EXISTS dimensions");
        }
    }

    private static String plan(SparkPeer spark, String query) throws IOException, SQLException {
        return spark.run("EXPLAIN " + query).rows().get(0).get(0);
    }
}
