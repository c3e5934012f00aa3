package dev.skep.test;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An embedded Trino, with its default settings, reads the tables that Skep writes through a metastore. */
@NeedsServices
class TrinoTest extends MetastoreCase {
    private static final String JDK_VARIABLE = "JAVA25_HOME";

    private static Service trino;

    @BeforeAll
    static void start() throws IOException {
        Optional<Path> jdk = findJdk();
        assumeTrue(jdk.isPresent(), "Trino needs a JDK 25: set " + JDK_VARIABLE);
        trino = new Service(
                jdk.get(),
                "trino",
                "--add-modules=jdk.incubator.vector",
                Path.of(System.getProperty(Service.HOME), "trino", "TrinoService.java")
                        .toString(),
                Metastores.shared().address);
    }

    /** The one that the variable names, or else one that is installed beside the running JDK. */
    private static Optional<Path> findJdk() throws IOException {
        if (System.getenv(JDK_VARIABLE) != null) {
            return Optional.of(Path.of(System.getenv(JDK_VARIABLE)));
        }
        try (Stream<Path> installed =
                Files.list(Path.of(System.getProperty("java.home")).getParent())) {
            for (Path jdk : installed.toList()) {
                Path release = jdk.resolve("release");
                if (Files.isRegularFile(release) && Files.readString(release).contains("JAVA_VERSION=\"25")) {
                    return Optional.of(jdk);
                }
            }
        }
        return Optional.empty();
    }

    @AfterAll
    static void stop() {
        if (trino != null) {
            trino.close();
        }
    }

    /** Timestamps in other formats than Parquet are times on it. */
    private void useJvmClock() throws SQLException {
        skep.run("SET TIME ZONE '" + ZoneId.systemDefault().getId() + "'");
    }

    private List<String> query(String sql) throws IOException {
        return Files.readAllLines(Path.of(trino.tell(sql)));
    }

    private void assertRead(String table) throws IOException, SQLException {
        TypedRows.assertSame(query("SELECT * FROM " + database + "." + table), TypedRows.text(skep, table), table);
    }

    @ParameterizedTest
    @ValueSource(strings = {"STORED AS PARQUET", "STORED AS ORC", "STORED AS TEXTFILE", "USING parquet", "USING orc"})
    void everyTypeReadsBack(String format) throws IOException, SQLException {
        if (!format.toUpperCase(Locale.ROOT).contains("PARQUET")) {
            useJvmClock();
        }
        TypedRows.create(skep, "t", TypedRows.ALL, format, 3000);
        assertRead("t");
        // Trino skips row groups by the bounds that Skep wrote.
        String filtered = "t WHERE d4 < -100 AND d6 = -300 AND s > 'z' AND day < DATE '1969-01-01' AND d > 0";
        assertRead(filtered);
    }

    @Test
    void theOtherSerdesReadBack() throws IOException, SQLException {
        useJvmClock();
        String json = "ROW FORMAT SERDE 'org.apache.hive.hcatalog.data.JsonSerDe'";
        TypedRows.create(skep, "json", TypedRows.without("BINARY"), json, 300);
        assertRead("json");
        assertFails("CREATE TABLE bytes " + json + " AS SELECT X'00' AS b", "BINARY", "`b`");
        skep.run(TypedRows.QUOTED_CSV);
        assertRead("csv");
    }

    /** Trino fails a query that finds a row in the wrong bucket. */
    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void everyKeyIsInTrinosBucket(int version) throws IOException, SQLException {
        List<List<String>> keys = TypedRows.without("MAP|STRUCT|DECIMAL|BINARY|TIMESTAMP| CHAR");
        TypedRows.create(
                skep,
                "t",
                keys,
                "CLUSTERED BY (%s) INTO 7 BUCKETS STORED AS ORC TBLPROPERTIES ('bucketing_version' = '%d')"
                        .formatted(keys.stream().map(TypedRows::name).collect(Collectors.joining(", ")), version),
                500);
        assertRead("t");
        skep.run(
                "CREATE TABLE one (k VARCHAR(3)) CLUSTERED BY (k) INTO 8 BUCKETS STORED AS PARQUET TBLPROPERTIES ('bucketing_version' = '%d')"
                        .formatted(version));
        skep.run("INSERT INTO one VALUES ('a'), ('bc'), ('def')");
        assertRead("one WHERE k IN ('a', 'def')");
    }

    @ParameterizedTest
    @ValueSource(strings = {"PARQUET", "ORC", "TEXTFILE"})
    void oldFilesReadAsAlteredColumns(String format) throws IOException, SQLException {
        SoftAssertions softly = new SoftAssertions();
        for (String table : AlteredTables.create(skep, format)) {
            List<String> rows = query("SELECT * FROM " + database + "." + table);
            List<String> expected = TypedRows.text(skep, table);
            softly.check(() -> TypedRows.assertSame(rows, expected, table));
        }
        softly.assertAll();
    }

    @ParameterizedTest
    @ValueSource(strings = {"PARQUET", "ORC", "TEXTFILE"})
    void anOldPartitionTakesRowsOfAWiderType(String format) throws IOException, SQLException {
        skep.run("CREATE TABLE t (n INT) PARTITIONED BY (p STRING) STORED AS " + format);
        skep.run("INSERT INTO t VALUES (1, 'a/b'), (2, NULL)");
        skep.run("ALTER TABLE t ALTER COLUMN n TYPE BIGINT");
        skep.run("INSERT INTO t VALUES (5000000000, 'a/b')");
        assertRead("t");
    }

    @ParameterizedTest
    @ValueSource(strings = {"PARQUET", "ORC"})
    void ancientDatesReadBack(String format) throws IOException, SQLException {
        skep.run("CREATE TABLE t STORED AS " + format
                + " AS SELECT DATE '1000-03-01' AS d, TIMESTAMP '1000-03-01 10:00:00' AS t");
        assertRead("t");
    }
}
