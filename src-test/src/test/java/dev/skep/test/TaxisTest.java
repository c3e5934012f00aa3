package dev.skep.test;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real trips, loaded by Skep into partitions, equal what each peer itself reads from the CSV. */
class TaxisTest {
    private static final int TRIPS = 6433;
    private static final String COLUMNS = """
            pickup TIMESTAMP, dropoff TIMESTAMP, passengers INT, distance DOUBLE, fare DECIMAL(8,2), tip DECIMAL(8,2),
            tolls DECIMAL(8,2), total DECIMAL(8,2), color STRING, payment STRING, pickup_zone STRING,
            dropoff_zone STRING, pickup_borough STRING, dropoff_borough STRING""";
    private static final String SOURCE = "SELECT *, CAST(pickup AS DATE), pickup_borough FROM taxis_csv";

    private Path csv;
    private Path table;

    @BeforeEach
    void load(@TempDir Path directory) throws IOException, SQLException {
        csv = SharedFiles.resolve("data/taxis.csv");
        table = directory.resolve("trips");
        try (Warehouse skep = new Warehouse(directory)) {
            skep.run("CREATE TABLE " + csvTable());
            skep.run("CREATE TABLE trips (%s) PARTITIONED BY (day DATE, borough STRING) STORED AS PARQUET LOCATION '%s'"
                    .formatted(COLUMNS, table));
            skep.run("INSERT INTO trips PARTITION (day, borough) " + SOURCE);
            assertThat(skep.dataFiles("trips"))
                    .anyMatch(file -> file.getParent().endsWith("borough=__HIVE_DEFAULT_PARTITION__"));
        }
    }

    @Test
    void duckDbReadsEveryValue() throws SQLException {
        try (Database duck = Database.duckDb()) {
            duck.run("CREATE TABLE taxis_csv (" + COLUMNS + ")");
            duck.run("COPY taxis_csv FROM '" + csv + "' (HEADER)");
            duck.run(("CREATE TABLE trips AS SELECT * EXCLUDE (day, borough), day, borough"
                            + " FROM read_parquet('%s/**/*.parquet', hive_partitioning = true)")
                    .formatted(table));
            duck.run("SET TimeZone = 'UTC'");
            assertThat(duck.run("FROM trips")).hasSize(TRIPS);
            assertThat(duck.difference("FROM trips", SOURCE)).isEmpty();
        }
    }

    @Test
    @NeedsSpark
    void sparkReadsEveryValue(SparkPeer spark) throws IOException, SQLException {
        spark.run("CREATE OR REPLACE TEMPORARY VIEW " + csvTable());
        SparkPeer.Result expected = spark.run(SOURCE + " ORDER BY ALL");
        SparkPeer.Result actual = spark.run("SELECT * FROM parquet.`" + table + "` ORDER BY ALL");
        assertThat(actual.types()).isEqualTo(expected.types());
        assertThat(actual.rows()).hasSize(TRIPS).isEqualTo(expected.rows());
    }

    private String csvTable() {
        return "taxis_csv (%s) USING csv OPTIONS (header 'true', path '%s')".formatted(COLUMNS, csv);
    }
}
