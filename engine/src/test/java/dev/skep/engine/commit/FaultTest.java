package dev.skep.engine.commit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.engine.error.Condition;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each fault gives an error that names the path and the cause, and loses no committed row. */
class FaultTest extends WarehouseCase {
    @Test
    void aFullDiskChangesNothing() {
        failEvery("write", ".staged", new IOException("No space left on device"));

        assertFails(Condition.IO_ERROR, () -> me.run("INSERT OVERWRITE t VALUES (9, 'mon')"))
                .hasMessageContainingAll(warehouse + "/t/.hive-staging", "No space left on device");
        assertThat(table()).isEqualTo(INITIAL);
        assertThat(staging()).isEmpty();
    }

    @Test
    void aDeniedPermissionChangesNothing() {
        failEvery("mkdir", ".hive-staging", new AccessDeniedException("t"));

        assertFails(Condition.IO_ERROR, () -> me.run("INSERT INTO t VALUES (9, 'mon')"))
                .hasMessageContainingAll(warehouse + "/t/", "AccessDenied");
        assertThat(table()).isEqualTo(INITIAL);
    }

    @Test
    void aFileInPlaceOfAPartitionsDirectoryIsFoundBeforeTheCommitPoint() throws IOException {
        Path obstacle = Files.createFile(warehouse.resolve("t/day=wed"));

        assertFails(Condition.IO_ERROR, () -> me.run("INSERT OVERWRITE t VALUES (8, 'mon'), (9, 'wed')"))
                .hasMessageContaining(obstacle.toString());
        assertThat(table()).isEqualTo(INITIAL);
    }

    @Test
    void aRenameThatReturnsFalseBeforeTheCommitPointChangesNothing() {
        failEvery("rename", "/log/", new FaultyFileSystem.Refusal());

        assertFails(Condition.IO_ERROR, () -> me.run("INSERT INTO t VALUES (9, 'mon')"))
                .hasMessageContainingAll("3.json", "refused");
        assertThat(table()).isEqualTo(INITIAL);
        assertThat(staging()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aMoveThatFailsAfterTheCommitPointIsCompletedLater(boolean returnsFalse) {
        failEvery(
                "rename",
                "day=wed",
                returnsFalse ? new FaultyFileSystem.Refusal() : new IOException("Input/output error"));

        assertFails(Condition.COMMIT_INCOMPLETE, () -> me.run("INSERT OVERWRITE t VALUES (8, 'mon'), (9, 'wed')"))
                .hasMessageContainingAll("is committed and will be completed", "day=wed");
        assertThat(me.rows("SELECT * FROM t")).containsExactly("2 tue", "8 mon", "9 wed");
        assertFails(Condition.IO_ERROR, () -> me.run("INSERT INTO t VALUES (7, 'thu')"));

        assertThat(table()).containsExactly("2 tue", "8 mon", "9 wed");
        assertThat(dataFiles()).hasSize(3);
    }

    @Test
    void aUserWhoMayNotWriteReadsAHalfAppliedCommitWhole() {
        killedAt("rename", "day=wed", "INSERT OVERWRITE t VALUES (8, 'mon'), (9, 'wed')");
        List<Path> left = TestSession.find(warehouse, "");
        FaultyFileSystem readOnly = new FaultyFileSystem();
        readOnly.setHook(operation -> {
            if (operation.changesFiles()) {
                throw new AccessDeniedException(operation.path().toString());
            }
        });

        try (TestSession reader = new TestSession(warehouse, readOnly)) {
            assertThat(reader.rows("SELECT * FROM t")).containsExactly("2 tue", "8 mon", "9 wed");
            assertThat(reader.rows("SHOW PARTITIONS t")).containsExactly("day=mon", "day=tue", "day=wed");
        }
        assertThat(TestSession.find(warehouse, "")).isEqualTo(left);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "{\"timeMillis\": 17", "{}", "null", "[1]"})
    void aDamagedPendingEntryIsNamedAndNothingIsSwept(String content) throws IOException {
        killedAt("rename", "day=wed", "INSERT INTO t VALUES (9, 'wed')");
        Path entry = TestSession.find(warehouse, "log/3.json").get(0);
        byte[] whole = Files.readAllBytes(entry);
        Files.writeString(entry, content);

        assertFails(Condition.DAMAGED_WAREHOUSE, this::table).hasMessageContaining(entry.toString());
        assertFails(Condition.DAMAGED_WAREHOUSE, () -> me.run("INSERT INTO t VALUES (7, 'thu')"));

        Files.write(entry, whole);
        assertThat(table()).containsExactly("1 mon", "2 tue", "9 wed");
    }

    @ParameterizedTest
    @ValueSource(strings = {"tables/t.json", "node.json"})
    void aDamagedCatalogFileIsNamed(String name) throws IOException {
        Path file = TestSession.find(warehouse, name).get(0);
        byte[] whole = Files.readAllBytes(file);
        Files.write(file, Arrays.copyOf(whole, whole.length / 2));

        assertFails(Condition.DAMAGED_WAREHOUSE, this::table).hasMessageContaining(file.toString());
        assertFails(Condition.DAMAGED_WAREHOUSE, () -> me.run("INSERT OVERWRITE t VALUES (7, 'mon')"));

        Files.write(file, whole);
        assertThat(table()).isEqualTo(INITIAL);
    }

    @ParameterizedTest
    @CsvSource({"\"NO\", \"MAYBE\"", "\"rows\", \"rose\"", "\"inMetastore\", \"later\"", "\"added\":[, \"added\":[7"})
    void anEntryWithAnUnknownPartIsDamaged(String known, String unknown) throws IOException {
        killedAt("rename", "day=wed", "INSERT INTO t VALUES (9, 'wed')");
        Path entry = TestSession.find(warehouse, "log/3.json").get(0);
        Files.writeString(entry, Files.readString(entry).replace(known, unknown));
        assertFails(Condition.DAMAGED_WAREHOUSE, this::table).hasMessageContaining(entry.toString());
    }

    @Test
    void aFormatFromTheFutureIsRefused() throws IOException {
        Path format = Files.writeString(warehouse.resolve(".skep/format.json"), "{\"version\": 3, \"feature\": true}");

        assertFails(Condition.WAREHOUSE_TOO_NEW, () -> new TestSession(warehouse))
                .hasMessageContainingAll(format.toString(), "version 3");
    }

    @Test
    void aValueThatNoDirectoryCanStandForIsRefused() {
        assertFails(
                Condition.INVALID_PARTITION_VALUE,
                () -> me.run("INSERT INTO t VALUES (8, NULL), (9, '__HIVE_DEFAULT_PARTITION__')"));
        assertFails(Condition.INVALID_PARTITION_VALUE, () -> me.run("INSERT INTO t VALUES (9, repeat('/', 100))"))
                .hasMessageContaining("`day`");
        assertThat(table()).isEqualTo(INITIAL);
        assertThat(staging()).isEmpty();
    }

    @Test
    void tooManyPartitionsAreRefusedLongBeforeTheInputEnds() {
        assertFails(
                        Condition.TOO_MANY_PARTITIONS,
                        () -> me.run("INSERT INTO t SELECT 1, string(id) FROM range(1000000000000)"))
                .hasMessageContainingAll("100000", "day", "skep.maxPartitions");
        assertThat(staging()).isEmpty();
    }

    /** No test can cut the power, so this checks the order that makes a cut harmless. */
    @Test
    void aStagedFileThatCannotBeSyncedFailsTheCommit() {
        failEvery("sync", "0.staged", new IOException("disk gone"));

        assertFails(Condition.IO_ERROR, () -> me.run("BEGIN", "INSERT OVERWRITE t VALUES (9, 'wed')", "COMMIT"))
                .hasMessageContaining("disk gone");

        assertThat(table()).isEqualTo(INITIAL);
        assertThat(staging()).isEmpty();
    }

    @Test
    void dataIsSyncedBeforeTheRecordAndTheMovesBeforeTheMarker() {
        List<String> steps = new CopyOnWriteArrayList<>();
        me.files.setHook(operation -> {
            if (!operation.done()) {
                steps.add(operation.name() + " "
                        + operation.target().getName().replaceAll("^(part|attempt|task|\\.hive).*", "$1"));
            }
        });

        me.run("INSERT INTO t VALUES (9, 'wed')");

        assertThat(steps)
                .containsSubsequence(
                        "rename task",
                        "sync next.tmp",
                        "rename 3.json",
                        "sync log",
                        "rename part",
                        "sync day=wed",
                        "sync node.json.tmp",
                        "replace node.json",
                        "create 3.done");
        assertThat(steps.subList(0, steps.indexOf("rename 3.json")))
                .contains("sync 0.staged", "sync task", "sync -ext-10000", "sync .hive", "sync t");
    }
}
