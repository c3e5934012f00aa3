package dev.skep.engine.commit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.engine.error.Condition;
import dev.skep.engine.session.RunControl;
import dev.skep.engine.vector.BatchStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class UndoTest extends WarehouseCase {
    @Test
    void historyListsThisTablesCommits() {
        me.run("SET skep.writeId=x", "INSERT OVERWRITE t VALUES (8, 'mon')", "TRUNCATE TABLE t");

        assertThat(me.rows("DESCRIBE HISTORY t").stream().map(row -> row.replaceFirst(" \\S+", "")))
                .containsExactly(
                        "1 CREATE TABLE 0 0 0 null",
                        "2 INSERT 2 2 0 null",
                        "3 INSERT OVERWRITE 1 1 1 x",
                        "4 TRUNCATE 0 0 2 null");
    }

    /** Random changes, restores among them, and then every version is brought back. */
    @Test
    void restoreBringsBackAnyVersionsRowsAndPartitions() {
        Random random = new Random(7);
        me.run("CREATE TABLE u (id INT, p INT) PARTITIONED BY (p)");
        List<List<String>> versions = new ArrayList<>(List.of(stateOfU()));
        for (int step = 0; step < 30; step++) {
            String rows =
                    " u VALUES (" + step + ", " + random.nextInt(4) + "), (" + step + ", " + random.nextInt(4) + ")";
            me.run(List.of(
                            "INSERT INTO" + rows,
                            "INSERT INTO" + rows,
                            "INSERT OVERWRITE" + rows,
                            "TRUNCATE TABLE u",
                            "RESTORE TABLE u TO VERSION AS OF " + (1 + random.nextInt(versions.size())))
                    .get(random.nextInt(5)));
            versions.add(stateOfU());
        }

        for (int version = versions.size(); version > 0; version--) {
            me.run("RESTORE TABLE u TO VERSION AS OF " + version);
            assertThat(stateOfU()).as("version %d", version).isEqualTo(versions.get(version - 1));
        }
    }

    @Test
    void restoreIsRefusedIfAFileIsMissing() throws IOException {
        me.run("INSERT OVERWRITE t VALUES (8, 'mon'), (9, 'tue')");
        Path retired = TestSession.find(warehouse, "0.retired").get(0);
        Files.delete(retired);

        assertFails(Condition.MISSING_DATA_FILE, () -> me.run("RESTORE TABLE t TO VERSION AS OF 2"))
                .hasMessageContaining(retired.toString());
        assertThat(table()).containsExactly("8 mon", "9 tue");
    }

    @Test
    void restoreIsRefusedAcrossANewSchemaAndForUnknownVersions() {
        me.run("DROP TABLE t", "CREATE TABLE t (name STRING)");

        assertFails(Condition.VERSION_NOT_FOUND, () -> me.run("RESTORE TABLE t TO VERSION AS OF 2"))
                .hasMessageContaining("schema");
        assertFails(Condition.VERSION_NOT_FOUND, () -> me.run("RESTORE TABLE t TO VERSION AS OF 99"));
    }

    @Test
    void vacuumFreesRetiredFilesAndDeadStagingButNotLiveStaging() {
        me.run("TRUNCATE TABLE t");
        killedAt("create", "_SUCCESS", "INSERT INTO t VALUES (8, 'mon')");
        them.run("BEGIN", "INSERT OVERWRITE t VALUES (9, 'mon')");

        assertThat(me.run("VACUUM t")).isEqualTo(1);
        assertThat(TestSession.find(warehouse, ".retired")).hasSize(2);
        assertThat(me.run("VACUUM t RETAIN 0 HOURS")).isEqualTo(2);
        assertThat(TestSession.find(warehouse, "retired")).isEmpty();
        assertFails(Condition.MISSING_DATA_FILE, () -> me.run("RESTORE TABLE t TO VERSION AS OF 2"));

        them.run("COMMIT");
        assertThat(table()).containsExactly("9 mon");
    }

    @Test
    void commitsFreeWhatHasOutlivedRetainAndAnOvertakenReaderFails() {
        BatchStream overtaken =
                them.start("SELECT * FROM t", RunControl.unattended()).rows();
        try (TestSession hasty = new TestSession(warehouse, "retain=0")) {
            for (int id = 0; id < 5; id++) {
                hasty.run("INSERT OVERWRITE t VALUES (" + id + ", 'mon')");
            }
        }

        assertThat(TestSession.find(warehouse, ".retired")).hasSize(1);
        assertThat(me.rows("DESCRIBE HISTORY t")).hasSize(1);
        assertFails(Condition.CONCURRENT_WRITE, () -> TestSession.drain(overtaken))
                .hasMessageContaining("retain");
        assertThat(table()).containsExactly("2 tue", "4 mon");
    }

    private List<String> stateOfU() {
        return Stream.concat(me.rows("SELECT * FROM u").stream(), me.rows("SHOW PARTITIONS u").stream())
                .toList();
    }
}
