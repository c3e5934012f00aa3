package dev.skep.engine.commit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A warehouse that a release wrote opens whole. Each archive was made once, by {@link #main}, and never changes. */
public class ReleasedWarehouseTest {
    private static final List<String> FORMATS =
            List.of("USING parquet", "USING orc", "USING csv", "USING json", "STORED AS TEXTFILE");

    @TempDir
    private Path warehouse;

    /** Writes a warehouse into the directory that it is given, and leaves it as a crash would. */
    public static void main(String[] arguments) {
        Path directory = Path.of(arguments[0]);
        try (TestSession session = new TestSession(directory, "timeZone=UTC")) {
            for (int i = 0; i < FORMATS.size(); i++) {
                session.run("CREATE TABLE f" + i + " " + FORMATS.get(i)
                        + " AS SELECT 1.50 AS n, 'é' AS s, DATE '1500-01-02' AS d");
            }
            session.run(
                    "CREATE DATABASE shop COMMENT 'kept'",
                    "CREATE TABLE shop.sales (id INT, tags ARRAY<STRING>) PARTITIONED BY (day STRING) STORED AS PARQUET",
                    "SET skep.writeId=first",
                    "INSERT INTO shop.sales VALUES (1, array('a'), 'a/b'), (2, NULL, NULL)",
                    "ALTER TABLE shop.sales ADD PARTITION (day = 'far') LOCATION '../elsewhere'",
                    "INSERT INTO shop.sales VALUES (3, NULL, 'far')",
                    "CREATE VIEW total AS SELECT sum(id) AS ids FROM shop.sales",
                    "CREATE TABLE bucketed (id BIGINT) CLUSTERED BY (id) INTO 2 BUCKETS",
                    "INSERT INTO bucketed FROM range(4)",
                    "ALTER TABLE bucketed ADD COLUMN note STRING DEFAULT 'old'",
                    "CREATE TABLE pending (id INT) PARTITIONED BY (p INT)",
                    "INSERT INTO pending VALUES (1, 1), (2, 2)");
            AtomicBoolean dead = new AtomicBoolean();
            session.files.setHook(next -> {
                if (next.is("rename", "p=3") || dead.get()) {
                    dead.set(true);
                    throw new IOException("killed");
                }
            });
            assertThatThrownBy(() -> session.run("INSERT OVERWRITE pending VALUES (20, 2), (30, 3)"))
                    .hasMessageContaining("COMMIT_INCOMPLETE");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"format-1.zip", "format-2.zip"})
    void opens(String archive) throws Exception {
        try (FileSystem zip = FileSystems.newFileSystem(
                Path.of(getClass().getResource(archive).toURI()))) {
            for (Path entry : TestSession.find(zip.getPath("/"), "")) {
                if (entry.getNameCount() > 0) {
                    Files.copy(entry, warehouse.resolve(entry.toString().substring(1)));
                }
            }
        }
        assertThat(TestSession.find(warehouse, ".staged")).isNotEmpty();

        try (TestSession session = new TestSession(warehouse)) {
            for (int i = 0; i < FORMATS.size(); i++) {
                assertThat(session.rows("SELECT * FROM f" + i)).containsExactly("1.50 é 1500-01-02");
            }
            assertThat(session.rows("SELECT * FROM shop.sales"))
                    .containsExactly("1 [a] a/b", "2 null null", "3 null far");
            assertThat(session.rows("SELECT * FROM total")).containsExactly("6");
            assertThat(session.rows("SELECT count(*), max(note) FROM bucketed")).containsExactly("4 old");
            assertThat(session.run(
                            "SET skep.writeId=first",
                            "INSERT INTO shop.sales VALUES (1, array('a'), 'a/b'), (2, NULL, NULL)"))
                    .isZero();

            assertThat(session.rows("SELECT * FROM pending")).containsExactly("20 2", "30 3");
            assertThat(TestSession.find(warehouse, ".staged")).isEmpty();
            session.run("RESTORE pending TO VERSION AS OF 2");
            assertThat(session.rows("SELECT * FROM pending")).containsExactly("1 1", "2 2");
        }
    }

    @Test
    void version1BecomesVersion2AtItsFirstWrite() throws IOException {
        try (TestSession session = new TestSession(warehouse)) {
            session.run("CREATE TABLE unused (id INT) PARTITIONED BY (p INT)", "CREATE TABLE other (id INT)");
        }
        // Version 1 made no index until a table had a partition.
        Path index = TestSession.find(warehouse, "node.json").get(0);
        Files.delete(index);
        Files.delete(index.getParent());
        Path format = Files.writeString(warehouse.resolve(".skep/format.json"), "{\"version\":1}");

        try (TestSession session = new TestSession(warehouse)) {
            assertThat(session.rows("FROM unused")).isEmpty();
            assertThat(format).content().contains("\"version\":1");
            session.run("INSERT INTO other VALUES (1)");
            assertThat(format).content().contains("\"version\":2");
            assertThat(session.rows("FROM unused")).isEmpty();
        }
    }
}
