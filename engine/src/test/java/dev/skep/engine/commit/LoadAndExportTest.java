package dev.skep.engine.commit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.engine.error.Condition;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** LOAD DATA and INSERT OVERWRITE DIRECTORY. */
class LoadAndExportTest extends WarehouseCase {
    @TempDir
    private Path outside;

    private Path source;

    @BeforeEach
    void createLandingTable() throws IOException {
        me.run("CREATE TABLE landed (id INT) PARTITIONED BY (a INT, b INT) STORED AS TEXTFILE");
        source = Files.writeString(outside.resolve("in.txt"), "1\n2\n");
    }

    private String load(Object path) {
        return "LOAD DATA INPATH '" + path + "' INTO TABLE landed PARTITION (a = 1, b = 2)";
    }

    private String export(Object path) {
        return "INSERT OVERWRITE DIRECTORY '" + path + "' USING csv SELECT * FROM t";
    }

    @Test
    void aSourceGoesOnlyWithTheCommitAndComesBackWithRestore() {
        me.run("BEGIN", load(source));
        assertThat(me.rows("SELECT id FROM landed")).containsExactly("1", "2");
        me.session.rollback();
        assertThat(source).hasContent("1\n2\n");

        me.run("COMMIT");
        assertThat(me.run(load(source))).isEqualTo(2);
        assertThat(source).doesNotExist();
        assertThat(them.rows("SELECT * FROM landed")).containsExactly("1 1 2", "2 1 2");

        me.run("RESTORE landed TO VERSION AS OF 1");
        assertThat(source).hasContent("1\n2\n");
    }

    @Test
    void aSourceIsLoadedOnce() {
        assertFails(Condition.LOAD_DATA_PATH_NOT_EXISTS, () -> me.run("BEGIN", load(source), load(source), "COMMIT"));
        me.run("BEGIN", load(source));
        them.run(load(source));
        assertFails(Condition.LOAD_DATA_PATH_NOT_EXISTS, () -> me.run("COMMIT"));

        assertThat(them.rows("SELECT id FROM landed")).containsExactly("1", "2");
    }

    @Test
    void aCommittedLoadOutlivesItsSource() throws IOException {
        killedAt("rename", "a=1", load(source));
        Files.deleteIfExists(source);

        assertThat(me.rows("SELECT id FROM landed")).containsExactly("1", "2");
    }

    @Test
    void loadRefusesFilesOfAnotherFormatAndReportsBadValues() throws IOException {
        assertFails(Condition.FAILED_READ_FILE, () -> me.run(load(warehouse.resolve("t/day=mon"))));
        assertFails(
                        Condition.FAILED_READ_FILE,
                        () -> me.run("LOAD DATA INPATH '" + source + "' INTO TABLE t PARTITION (day = 'x')"))
                .hasMessageContaining("in.txt");
        assertThat(table()).isEqualTo(INITIAL);

        me.run(load(Files.writeString(source, "1\ntwo\n")));
        assertThat(me.warnings()).singleElement().asString().contains("two");
    }

    @Test
    void anExportReplacesAllThatTheDirectoryHeld() throws IOException {
        Files.writeString(Files.createDirectories(outside.resolve("old/deep")).resolve("x.csv"), "9,old\n");

        assertThat(me.run(export(outside))).isEqualTo(2);
        me.run("INSERT OVERWRITE DIRECTORY '" + outside + "' USING csv SELECT /*+ COALESCE(1) */ _c1 FROM csv.`"
                + outside + "`");

        assertThat(outside.toFile().list()).hasSize(2).contains("_SUCCESS");
        assertThat(me.rows("SELECT * FROM csv.`" + outside + "`")).containsExactly("mon", "tue");
    }

    @Test
    void aFailedExportKeepsTheOldFilesAndAKilledOneIsFinished() {
        assertFails(
                Condition.DIVIDE_BY_ZERO,
                () -> me.run("INSERT OVERWRITE DIRECTORY '" + outside + "' SELECT 1 / (id - 2) FROM t"));
        assertThat(outside.toFile().list()).containsExactly("in.txt");

        killedAt("rename", "part-", export(outside));

        assertThat(me.rows("SELECT * FROM csv.`" + outside + "`")).isEqualTo(INITIAL);
        assertThat(source).doesNotExist();
    }

    @Test
    void oneStatementFillsATableAndADirectory() {
        me.run("FROM t INSERT OVERWRITE DIRECTORY '" + outside + "' SELECT day INSERT INTO t SELECT -id, day");

        assertThat(me.rows("SELECT * FROM text.`" + outside + "`")).containsExactly("mon", "tue");
        assertThat(table()).hasSize(4);
    }

    @Test
    void refusesToOverwriteAWarehouseOrATable() throws IOException {
        me.run("CREATE TABLE far (id INT) LOCATION '" + outside.resolve("a/far") + "'");
        Files.createDirectories(outside.resolve("b/other/.skep"));
        Files.createSymbolicLink(Files.createDirectories(outside.resolve("c")).resolve("link"), warehouse);

        for (Path path : List.of(
                warehouse,
                warehouse.resolve("t"),
                warehouse.resolve("t/day=mon"),
                warehouse.resolve("x/../t"),
                outside.resolve("a"),
                outside.resolve("b"),
                outside.resolve("c"),
                outside.resolve("c/link/t"))) {
            assertFails(Condition.UNSUPPORTED_OVERWRITE, () -> me.run(export(path)));
        }
        assertThat(table()).isEqualTo(INITIAL);
    }
}
