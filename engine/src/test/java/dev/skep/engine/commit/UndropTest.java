package dev.skep.engine.commit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.engine.error.Condition;
import dev.skep.engine.session.RunControl;
import dev.skep.engine.vector.BatchStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** DROP TABLE is as safe as an overwrite. */
class UndropTest extends WarehouseCase {
    @Test
    void bringsBackTheDefinitionThePartitionsAndTheFiles() {
        me.run(
                "ALTER TABLE t ADD PARTITION (day = 'far') LOCATION '../far' PARTITION (day = 'none')",
                "SET skep.writeId=once",
                "INSERT INTO t VALUES (3, 'far')");
        List<String> definition = me.rows("SHOW CREATE TABLE t");
        List<Path> files = dataFiles();

        me.run("DROP TABLE t");
        assertThat(dataFiles()).isEmpty();
        assertThat(List.of(warehouse.resolve("t"), warehouse.resolve("far"))).noneMatch(Files::exists);
        them.run("UNDROP TABLE t");

        assertThat(dataFiles()).isEqualTo(files);
        assertThat(table()).containsExactly("1 mon", "2 tue", "3 far");
        assertThat(me.rows("SHOW PARTITIONS t")).hasSize(4);
        assertThat(me.rows("SHOW CREATE TABLE t")).isEqualTo(definition);
        assertThat(me.run("SET skep.writeId=once", "INSERT INTO t VALUES (3, 'far')"))
                .isZero();
    }

    @Test
    void takesTheLastDroppedFirst() {
        me.run("DROP TABLE t", "CREATE TABLE t AS SELECT 'second' AS s", "DROP TABLE t", "CREATE TABLE t AS SELECT 3");
        assertFails(Condition.TABLE_OR_VIEW_ALREADY_EXISTS, () -> me.run("UNDROP TABLE t"));

        me.run("DROP TABLE t PURGE", "UNDROP TABLE t");
        assertThat(table()).containsExactly("second");
        me.run("ALTER TABLE t RENAME TO second", "UNDROP TABLE t");
        assertThat(table()).isEqualTo(INITIAL);
        me.run("ALTER TABLE t RENAME TO first");
        assertFails(Condition.TABLE_OR_VIEW_NOT_FOUND, () -> me.run("UNDROP TABLE t"));
    }

    @Test
    void bringsBackAnExternalTableAndThoseOfADroppedDatabase() {
        me.run(
                "CREATE DATABASE d",
                "CREATE TABLE d.m AS SELECT 1 AS x",
                "CREATE TABLE d.e LOCATION '../e' PARTITIONED BY (p) AS SELECT 2 AS x, 3 AS p",
                "DROP DATABASE d CASCADE");
        assertThat(warehouse.resolve("d.db")).doesNotExist();
        assertFails(Condition.SCHEMA_NOT_FOUND, () -> me.run("UNDROP TABLE d.m"));

        me.run("CREATE DATABASE d", "UNDROP TABLE d.m", "UNDROP TABLE d.e");

        assertThat(me.rows("FROM d.m, d.e")).containsExactly("1 2 3");
    }

    @Test
    void refusesToMixItsRowsWithNewFiles() throws IOException {
        me.run("DROP TABLE t");
        Path theirs = write("t/day=mon/000000_0", "x");

        assertFails(Condition.LOCATION_ALREADY_EXISTS, () -> me.run("UNDROP TABLE t"));
        Files.delete(theirs);
        me.run("UNDROP TABLE t");
        assertThat(table()).isEqualTo(INITIAL);
    }

    @ParameterizedTest
    @ValueSource(strings = {"DROP TABLE big", "ALTER TABLE big RENAME TO moved"})
    void aRunningQueryFinishesEvenIfItsFilesWereReplacedFirst(String statement) {
        me.run("CREATE TABLE big PARTITIONED BY (p) AS SELECT id, id % 40 AS p FROM range(4000)");
        BatchStream rows =
                me.start("SELECT id FROM big", RunControl.unattended()).rows();

        them.run("INSERT OVERWRITE big PARTITION (p = 39) VALUES (0)", statement, "CREATE TABLE big AS SELECT 1");

        assertThat(TestSession.drain(rows)).hasSize(4000).doesNotHaveDuplicates();
    }

    @ParameterizedTest
    @ValueSource(strings = {"DROP TABLE t PURGE", "DROP TABLE t; VACUUM t RETAIN 0 HOURS"})
    void purgeAndVacuumLeaveNothing(String statements) {
        me.run("INSERT OVERWRITE t VALUES (3, 'mon')");
        me.run(statements.split(";"));

        assertThat(warehouse.toFile().list()).containsExactly(".skep");
        assertFails(Condition.TABLE_OR_VIEW_NOT_FOUND, () -> me.run("UNDROP TABLE t"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ALTER TABLE t RENAME TO u; ALTER TABLE u RENAME TO v; DROP TABLE v PURGE",
                "ALTER TABLE t RENAME TO u; VACUUM u RETAIN 0 HOURS",
                "REPLACE TABLE t AS SELECT 1; DROP TABLE t PURGE",
                "ALTER TABLE t DROP PARTITION (day = 'mon') PURGE"
            })
    void purgeAndVacuumReachFilesThatWereReplacedEarlier(String statements) {
        me.run("INSERT OVERWRITE t VALUES (3, 'mon')");

        me.run(statements.split(";"));

        assertThat(TestSession.find(warehouse, ".retired")).isEmpty();
    }

    @Test
    void aWriteThatWasOpenMeanwhileCommitsToTheTableThatCameBack() {
        me.run("BEGIN", "INSERT OVERWRITE t VALUES (3, 'mon')");
        them.run("DROP TABLE t", "UNDROP TABLE t");
        me.run("COMMIT");

        assertThat(table()).containsExactly("2 tue", "3 mon");
    }

    @Test
    void anyLaterCommitFreesADroppedTableThatHasOutlivedRetain() {
        me.run("DROP TABLE t", "CREATE TABLE other (x INT)", "VACUUM t");
        assertThat(TestSession.find(warehouse, ".retired")).hasSize(2);

        try (TestSession later = new TestSession(warehouse, "retain=0s")) {
            later.run("INSERT INTO other VALUES (1)");
        }

        assertThat(TestSession.find(warehouse, ".skep-retired")).isEmpty();
    }
}
