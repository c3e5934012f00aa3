package dev.skep.engine.commit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.engine.error.Condition;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A statement removes only what its table owns, and all of that. */
class OwnershipTest extends WarehouseCase {
    @TempDir
    private Path outside;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "DROP TABLE d.m",
                "DROP TABLE d.m PURGE",
                "ALTER TABLE d.m RENAME TO n",
                "REPLACE TABLE d.m AS SELECT 0 AS x",
                "REPLACE TABLE d.m (x INT) LOCATION 'other'",
                "INSERT OVERWRITE d.m VALUES (0)",
                "TRUNCATE TABLE d.m",
                "DELETE FROM d.m",
                "DROP DATABASE d CASCADE"
            })
    void whatLiesBelowATableStays(String statement) throws IOException {
        me.run(
                "CREATE DATABASE d",
                "CREATE TABLE d.m AS SELECT 1 AS x",
                "CREATE TABLE below LOCATION 'd.db/m/a/table' AS SELECT 2 AS x",
                "CREATE DATABASE inner LOCATION 'd.db/m/database'",
                "CREATE TABLE inner.t AS SELECT 3 AS x",
                "ALTER TABLE t ADD PARTITION (day = 'far') LOCATION '../d.db/m/partition'",
                "INSERT INTO t VALUES (4, 'far')",
                "CREATE TABLE linked AS SELECT 5 AS x");
        moveAndLink("linked", warehouse.resolve("d.db/m/linked"));
        try (TestSession other = new TestSession(warehouse.resolve("d.db/m/warehouse"))) {
            other.run("CREATE TABLE t AS SELECT 6 AS x");
            assertThat(me.rows("SELECT * FROM d.m")).containsExactly("1");
            Path own = TestSession.find(warehouse.resolve("d.db/m"), "part-").stream()
                    .filter(file -> file.getParent().endsWith("m"))
                    .findFirst()
                    .orElseThrow();

            me.run(statement);

            assertThat(own).doesNotExist();
            assertThat(me.rows("FROM below UNION ALL FROM inner.t UNION ALL FROM linked UNION ALL SELECT id FROM t"))
                    .containsExactly("1", "2", "2", "3", "4", "5");
            assertThat(other.rows("FROM t")).containsExactly("6");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", " PURGE"})
    void aSharedDirectoryGoesWithItsLastTable(String purge) {
        me.run(
                "CREATE DATABASE a LOCATION 'x'",
                "CREATE DATABASE b LOCATION 'x'",
                "CREATE TABLE a.m (x INT)",
                "CREATE TABLE b.m (x INT)",
                "INSERT INTO a.m VALUES (1)");
        assertFails(Condition.LOCATION_IS_SHARED, () -> me.run("ALTER TABLE a.m RENAME TO n"))
                .hasMessageContaining("b.m");
        assertFails(Condition.LOCATION_IS_SHARED, () -> me.run("REPLACE TABLE a.m AS SELECT 2 AS y"));

        me.run("DROP TABLE a.m" + purge);
        assertThat(me.rows("FROM b.m")).containsExactly("1");
        me.run("DROP TABLE b.m" + purge);
        assertThat(warehouse.resolve("x/m")).doesNotExist();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "DROP TABLE t",
                "DROP TABLE t PURGE",
                "ALTER TABLE t RENAME TO u",
                "ALTER TABLE t DROP PARTITION (day = 'mon'), PARTITION (day = 'src') PURGE",
                "ALTER TABLE t PARTITION (day = 'mon') RENAME TO PARTITION (day = 'wed')",
                "ALTER TABLE t PARTITION (day = 'src') RENAME TO PARTITION (day = 'wed')"
            })
    void aPartitionThatIsAnotherTableKeepsItsFiles(String statement) {
        me.run(
                "CREATE TABLE src AS SELECT 7 AS id",
                "ALTER TABLE t ADD PARTITION (day = 'src') LOCATION '../src'",
                "CREATE TABLE monday (id INT) LOCATION 't/day=mon'");
        assertFails(Condition.LOCATION_IS_SHARED, () -> me.run("TRUNCATE TABLE t"));
        assertFails(Condition.LOCATION_IS_SHARED, () -> me.run("DELETE FROM t WHERE id = 7"));

        me.run(statement);

        assertThat(me.rows("FROM src UNION ALL FROM monday")).containsExactly("1", "7");
        if (statement.contains("RENAME")) {
            assertThat(me.rows("SELECT id FROM " + (statement.endsWith("u") ? "u" : "t")))
                    .containsExactly("1", "2", "7");
        }
    }

    @Test
    void aDroppedDatabaseLeavesWhatAnExternalTableSharesAndAllComesBack() {
        me.run(
                "CREATE DATABASE d",
                "CREATE TABLE d.a AS SELECT 1 AS x",
                "CREATE TABLE d.b (x INT) LOCATION 'a'",
                "CREATE TABLE d.c AS SELECT 2 AS x",
                "DROP DATABASE d CASCADE");
        assertThat(warehouse.resolve("d.db").toFile().list())
                .as("an external table's files stay")
                .containsExactly("a");

        me.run("CREATE DATABASE d", "UNDROP TABLE d.a", "UNDROP TABLE d.b", "UNDROP TABLE d.c");

        assertThat(me.rows("FROM d.a, d.b, d.c")).containsExactly("1 1 2");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "INSERT INTO e VALUES (10, 1)",
                "INSERT OVERWRITE e PARTITION (p = 1) VALUES (10)",
                "ALTER TABLE e ADD PARTITION (p = 1)"
            })
    void aNewPartitionDoesNotTakeTheDirectoryOfARenamedOne(String statement) {
        me.run(
                "CREATE TABLE e LOCATION 'e' PARTITIONED BY (p) AS SELECT 0 AS id, 1 AS p",
                "ALTER TABLE e PARTITION (p = 1) RENAME TO PARTITION (p = 2)");

        assertFails(Condition.LOCATION_IS_SHARED, () -> me.run(statement)).hasMessageContaining("p=2");

        me.run("ALTER TABLE e ADD PARTITION (p = 1) LOCATION '../current'", "INSERT INTO e VALUES (10, 1)");
        assertThat(me.rows("FROM e")).containsExactly("0 2", "10 1");
    }

    @Test
    void oneStatementDoesNotWriteADirectoryUnderTwoNames() throws IOException {
        Files.createSymbolicLink(warehouse.resolve("t/day=link"), warehouse.resolve("t/day=mon"));
        me.run("ALTER TABLE t ADD PARTITION (day = 'link') PARTITION (day = 'alias') LOCATION 'day=mon'");

        for (String other : List.of("link", "alias")) {
            assertFails(
                    Condition.LOCATION_IS_SHARED,
                    () -> me.run("INSERT INTO t VALUES (3, 'mon'), (4, '" + other + "')"));
        }
    }

    @Test
    void oneTransactionDoesNotRewriteAFileThroughTwoTables() {
        me.run("CREATE TABLE monday (id INT) LOCATION 't/day=mon'");
        me.run("BEGIN", "UPDATE t SET id = id + 10", "UPDATE monday SET id = id + 100");

        assertFails(Condition.UNSUPPORTED_FEATURE, () -> me.run("COMMIT"));
        assertThat(table()).isEqualTo(INITIAL);
    }

    @Test
    void restoreRefusesToTakeBackAFileThatAnotherTableHasRewritten() throws IOException {
        me.run(
                "CREATE TABLE monday (id INT) LOCATION 't/day=mon'",
                "UPDATE t SET id = 10 WHERE id = 1",
                "UPDATE monday SET id = 20");
        Files.setLastModifiedTime(
                dataFiles().get(0), FileTime.from(Instant.now().plusSeconds(1)));

        assertFails(Condition.MISSING_DATA_FILE, () -> me.run("RESTORE t TO VERSION AS OF 2"));

        Files.delete(dataFiles().get(0));
        me.run("RESTORE t TO VERSION AS OF 2");
        assertThat(table()).isEqualTo(INITIAL);
    }

    @Test
    void anExternalTablesOverwriteSparesAManagedTableThatIsItsPartition() {
        me.run(
                "CREATE TABLE e (id INT) PARTITIONED BY (p INT) LOCATION 'e'",
                "ALTER TABLE e ADD PARTITION (p = 1) LOCATION '../t/day=mon'");

        assertFails(Condition.LOCATION_IS_SHARED, () -> me.run("INSERT OVERWRITE e VALUES (5, 5)"))
                .hasMessageContaining("default.t");
        assertThat(table()).isEqualTo(INITIAL);
    }

    @Test
    void whatLiesBelowAPartitionsGivenLocationIsNotTakenForItsRows() {
        Path thesis = write("home/docs/thesis.tex", "x");
        me.run("ALTER TABLE t ADD PARTITION (day = 'far') LOCATION '../home'", "INSERT INTO t VALUES (3, 'far')");

        assertFails(Condition.UNSUPPORTED_OVERWRITE, () -> me.run("INSERT OVERWRITE t VALUES (4, 'far')"));
        me.run("DROP TABLE t PURGE");

        assertThat(dataFiles()).isEmpty();
        assertThat(thesis).exists();
    }

    @Test
    void aSecondNameOfAPartitionTakesNoFilesWithIt() {
        me.run("ALTER TABLE t ADD PARTITION (day = 'latest') LOCATION 'day=tue'");
        for (String statement : List.of(
                "TRUNCATE TABLE t PARTITION (day = 'latest')",
                "INSERT OVERWRITE t PARTITION (day = 'latest') VALUES (3)",
                "UPDATE t SET id = id + 1")) {
            assertFails(Condition.LOCATION_IS_SHARED, () -> me.run(statement)).hasMessageContaining("day=tue");
        }
        me.run("ALTER TABLE t DROP PARTITION (day = 'latest') PURGE");

        assertThat(table()).isEqualTo(INITIAL);
    }

    @Test
    void aManagedTableInSomeoneElsesDirectoryTakesOnlyItsRows() {
        write("lake/notes/todo.txt", "x");
        write("lake/README", "x");
        write("lake/.git/config", "x");
        me.run("ALTER TABLE t SET LOCATION 'lake'", "INSERT INTO t VALUES (3, 'wed')", "DROP TABLE t PURGE");

        assertThat(dataFiles()).isEmpty();
        assertThat(TestSession.find(warehouse.resolve("lake"), ""))
                .filteredOn(Files::isRegularFile)
                .hasSize(3);
    }

    @Test
    void aDropTakesAllInTheTablesOwnDirectory() {
        for (String litter : List.of("_SUCCESS", "day=sun/000000_0", ".hive-staging_hive_spark/x", "_temporary/0/x")) {
            write("t/" + litter, "x");
        }
        me.run("INSERT OVERWRITE t VALUES (3, 'mon')", "DROP TABLE t");

        assertThat(warehouse.resolve("t")).doesNotExist();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "INSERT OVERWRITE c VALUES (2)",
                "TRUNCATE TABLE c",
                "DELETE FROM c",
                "DROP TABLE c PURGE",
                "REPLACE TABLE c USING csv OPTIONS (pathGlobFilter '*.csv') AS SELECT 2 AS x",
                "ALTER TABLE c RENAME TO d"
            })
    void filesThatTheGlobExcludesAreNotTheTables(String statement) {
        me.run("CREATE TABLE c (x INT) USING csv OPTIONS (pathGlobFilter '*.csv')");
        Path rows = write("c/a.csv", "1\n");
        Path thesis = write("c/thesis.docx", "x");

        me.run(statement);

        assertThat(rows).doesNotExist();
        assertThat(thesis).exists();
    }

    @Test
    void aWriteThatTheGlobWouldHideIsRefused() {
        me.run("CREATE TABLE c (x INT) USING csv OPTIONS (pathGlobFilter '*.txt')");
        write("c/a.txt", "1\n");

        assertFails(Condition.INVALID_OPTIONS, () -> me.run("INSERT OVERWRITE c VALUES (2)"));
        assertThat(me.rows("FROM c")).containsExactly("1");
    }

    @Test
    void anExportSparesWhatLinksAndOtherWarehousesHold() throws IOException {
        moveAndLink("t/day=mon", outside.resolve("disk/monday"));
        try (TestSession other = new TestSession(outside.resolve("other"))) {
            other.run("CREATE TABLE theirs AS SELECT 1 AS x");
            for (String target : List.of("disk", "disk/monday", "other", "other/theirs", "other/theirs/below")) {
                assertFails(Condition.UNSUPPORTED_OVERWRITE, () -> me.run(export(target)));
            }
            assertFails(Condition.INVALID_LOCATION, () -> me.run(export("other/.skep/catalog")));
            assertFails(
                    Condition.INVALID_LOCATION,
                    () -> me.run("CREATE TABLE e (x INT) LOCATION '" + outside.resolve("other/.skep") + "'"));
            me.run(export("other/exports"));

            assertThat(other.rows("FROM theirs")).containsExactly("1");
        }
        assertThat(table()).isEqualTo(INITIAL);
    }

    @Test
    void anExportSparesATableThatIsMadeBeforeItsCommit() {
        me.run("BEGIN", export("out"));
        them.run("CREATE TABLE e LOCATION '" + outside.resolve("out/e") + "' AS SELECT 1 AS x");

        assertFails(Condition.UNSUPPORTED_OVERWRITE, () -> me.run("COMMIT")).hasMessageContaining("default.e");
        assertThat(them.rows("FROM e")).containsExactly("1");
    }

    private String export(String target) {
        return "INSERT OVERWRITE DIRECTORY '" + outside.resolve(target) + "' SELECT 1";
    }

    private void moveAndLink(String directory, Path target) throws IOException {
        Files.createDirectories(target.getParent());
        Files.move(warehouse.resolve(directory), target);
        Files.createSymbolicLink(warehouse.resolve(directory), target);
    }
}
