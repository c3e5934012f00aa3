package dev.skep.engine.commit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.engine.error.Condition;
import dev.skep.engine.session.RunControl;
import dev.skep.engine.vector.BatchStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Writers and readers that meet. A concurrent writer acts at a chosen step of my statement, so no outcome depends on timing. */
class ConcurrentWritersTest extends WarehouseCase {
    @Test
    void appendsThatOverlapInOneNewPartitionBothStay() {
        onFirst("create", "_SUCCESS", next -> them.run("INSERT INTO t VALUES (8, 'wed')"));

        me.run("INSERT INTO t VALUES (9, 'wed')");

        assertThat(table()).containsExactly("1 mon", "2 tue", "8 wed", "9 wed");
        assertThat(staging()).isEmpty();
    }

    @Test
    void manyThreadsLoseNoRow() throws InterruptedException, ExecutionException {
        int writers = 6;
        ExecutorService threads = Executors.newFixedThreadPool(writers);
        List<Callable<Object>> work = IntStream.range(0, writers)
                .mapToObj(writer -> Executors.callable(() -> {
                    try (TestSession session =
                            new TestSession(warehouse, writer % 2 == 0 ? me.files : new FaultyFileSystem())) {
                        for (int round = 0; round < 15; round++) {
                            session.run("INSERT INTO t SELECT " + (100 * writer + round + 10) + ", concat('d', id + "
                                    + round + ") FROM range(3)");
                        }
                    }
                }))
                .toList();
        for (Future<Object> done : threads.invokeAll(work)) {
            done.get();
        }
        threads.shutdown();

        assertThat(me.rows("SELECT count(*), count(DISTINCT id, day) FROM t WHERE id >= 10"))
                .containsExactly("270 270");
        assertThat(staging()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"INSERT INTO t VALUES (5, 'mon')", "INSERT INTO t VALUES (5, 'mo')", "TRUNCATE TABLE t"})
    void anOverwriteOfWhatItReadLosesToAChangeThere(String change) {
        AtomicReference<List<String>> afterTheirs = new AtomicReference<>();
        onFirst("create", "_SUCCESS", next -> {
            them.run(change);
            afterTheirs.set(table());
        });

        assertFails(
                        Condition.CONCURRENT_WRITE,
                        () -> me.run("INSERT OVERWRITE t SELECT id + 10, day FROM t WHERE day LIKE 'm%'"))
                .extracting("sqlState")
                .isEqualTo("40001");
        assertThat(table()).isEqualTo(afterTheirs.get());
        assertThat(staging()).isEmpty();
    }

    @Test
    void anOverwriteOfWhatItReadIgnoresChangesElsewhere() {
        onFirst("create", "_SUCCESS", next -> them.run("INSERT INTO t VALUES (5, 'tue')"));

        me.run("INSERT OVERWRITE t SELECT id + 10, day FROM t WHERE day = 'mon'");

        assertThat(table()).containsExactly("11 mon", "2 tue", "5 tue");
    }

    @Test
    void anOverwriteChoosesTheFilesToReplaceAndTestsIfNotExistsAtItsCommit() {
        onFirst("create", "_SUCCESS", next -> them.run("INSERT INTO t VALUES (5, 'mon')"));
        me.run("INSERT OVERWRITE t PARTITION (day = 'mon') VALUES (6)");
        onFirst("create", "_SUCCESS", next -> them.run("INSERT INTO t VALUES (7, 'wed')"));

        assertThat(me.run("INSERT OVERWRITE t PARTITION (day = 'wed') IF NOT EXISTS VALUES (8)"))
                .isZero();
        assertThat(table()).containsExactly("2 tue", "6 mon", "7 wed");
    }

    @Test
    void aWriteNeverLandsInANewTableOfTheSameName() {
        onFirst("lock", "/lock", next -> them.run("DROP TABLE t", "CREATE TABLE t (name STRING)"));

        assertFails(Condition.CONCURRENT_WRITE, () -> me.run("INSERT INTO t VALUES (9, 'wed')"));
        assertThat(table()).isEmpty();
    }

    @Test
    void ofTwoCreatorsOneWins() {
        onFirst("create", "_SUCCESS", next -> them.run("CREATE TABLE made AS SELECT 1 AS id"));

        assertFails(Condition.TABLE_OR_VIEW_ALREADY_EXISTS, () -> me.run("CREATE TABLE made AS SELECT 2 AS id"));
        assertThat(me.rows("SELECT * FROM made")).containsExactly("1");
        assertThat(staging()).isEmpty();
    }

    @Test
    void aLongCommitHoldsUpOnlyWritersOfItsOwnTableWhoLearnWhoHoldsIt() {
        them.run("CREATE TABLE other (id INT)", "SET skep.lockTimeout=50ms");
        String holder = "process " + ProcessHandle.current().pid() + ", thread '"
                + Thread.currentThread().getName();
        AtomicBoolean checked = new AtomicBoolean();
        onFirst("rename", "day=mon", next -> {
            assertThat(them.run("INSERT INTO other VALUES (1)")).isEqualTo(1);
            assertThat(table()).containsExactly("2 tue", "9 mon");
            assertFails(Condition.LOCK_TIMEOUT, () -> them.run("INSERT INTO t VALUES (5, 'mon')"))
                    .hasMessageContainingAll("default.t", holder);
            checked.set(true);
        });

        me.run("INSERT OVERWRITE t VALUES (9, 'mon')");

        assertThat(checked).isTrue();
        assertThat(staging()).isEmpty();
    }

    @Test
    void aQuerySeesOneCommitFromItsFirstRowToItsLast() {
        BatchStream unstarted =
                me.start("SELECT * FROM t", RunControl.unattended()).rows();
        BatchStream started =
                me.start("SELECT * FROM t", RunControl.unattended()).rows();
        assertThat(started.next().row(0)).containsExactly(1, "mon");

        them.run(
                "INSERT OVERWRITE t VALUES (8, 'tue'), (9, 'wed')",
                "TRUNCATE TABLE t",
                "RESTORE TABLE t TO VERSION AS OF 2",
                "TRUNCATE TABLE t");

        assertThat(TestSession.drain(started)).containsExactly("2 tue");
        assertThat(TestSession.drain(unstarted)).isEqualTo(INITIAL);
    }

    /** A concurrent writer commits to two tables at each operation of a query of both in turn. */
    @Test
    void aQueryOfTwoTablesSeesTheirCommitInBothOrNeither() {
        me.run("CREATE TABLE a AS SELECT 0 AS id", "CREATE TABLE b AS SELECT 0 AS id");
        AtomicInteger operations = new AtomicInteger(Integer.MAX_VALUE);
        for (int point = 1; point <= operations.get(); point++) {
            int at = point;
            operations.set(0);
            me.files.setHook(next -> {
                if (operations.incrementAndGet() == at) {
                    them.run(
                            "FROM (SELECT " + at + " AS id) INSERT OVERWRITE a SELECT id INSERT OVERWRITE b SELECT id");
                }
            });

            List<String> rows = me.rows("SELECT id FROM a UNION ALL SELECT id FROM b");

            assertThat(rows).hasSize(2).containsOnly(rows.get(0));
        }
    }

    @Test
    void anotherEnginesFilesShowAndItsStagingIsLeftAlone() throws IOException {
        Files.copy(dataFiles().get(0), warehouse.resolve("t/day=tue/000000_0"));
        Path foreign = Files.createDirectories(
                warehouse.resolve("t/.hive-staging_hive_2025-01-01_00-00-00_000_1-1/-ext-10000"));

        me.run("INSERT INTO t VALUES (3, 'wed')", "VACUUM t RETAIN 0 HOURS");

        assertThat(table()).containsExactly("1 mon", "1 tue", "2 tue", "3 wed");
        assertThat(foreign).exists();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "INSERT OVERWRITE t FROM parquet.`{t}`",
                "INSERT OVERWRITE t FROM read_files('{t}')",
                "INSERT OVERWRITE t PARTITION (day = 'mon') SELECT id FROM parquet.`{t}/day=m*/*.parquet`",
                "INSERT OVERWRITE t FROM by_path",
                "INSERT OVERWRITE t PARTITION (day = 'mon') FROM monday",
                "MERGE INTO t USING (SELECT * FROM parquet.`{t}` WHERE day = 'mon') s ON t.day = 'tue' WHEN MATCHED AND t.day = 'tue' THEN UPDATE SET id = s.id"
            })
    void anOverwriteThatReadsItsTableUnderAnotherNameSeesAConcurrentWrite(String statement) {
        String path = warehouse.resolve("t").toString();
        me.run(
                "CREATE TEMPORARY VIEW by_path USING parquet OPTIONS (path '" + path + "')",
                "CREATE TABLE monday (id INT) LOCATION 't/day=mon'");
        me.run("BEGIN", statement.replace("{t}", path));
        them.run("INSERT INTO t VALUES (3, 'mon')");

        assertFails(Condition.CONCURRENT_WRITE, () -> me.run("COMMIT"));
        assertThat(table()).contains("3 mon");
    }

    @Test
    void aReadByPathOfOnePartitionIgnoresWritesToOthers() {
        me.run(
                "BEGIN",
                "INSERT OVERWRITE t PARTITION (day = 'mon') SELECT id + 10 FROM parquet.`"
                        + warehouse.resolve("t/day=mon") + "`");
        them.run("INSERT INTO t VALUES (3, 'tue')");
        me.run("COMMIT");

        assertThat(table()).containsExactly("11 mon", "2 tue", "3 tue");
    }

    @ParameterizedTest
    @ValueSource(strings = {"t", "parquet.`{t}`"})
    void anOverwriteThatReadsItsTableSeesAnotherEnginesAppend(String source) throws IOException {
        me.run(
                "BEGIN",
                "INSERT OVERWRITE t FROM "
                        + source.replace("{t}", warehouse.resolve("t").toString()));
        Files.copy(dataFiles().get(0), warehouse.resolve("t/day=mon/000000_0"));

        assertFails(Condition.CONCURRENT_WRITE, () -> me.run("COMMIT"));
        assertThat(table()).containsExactly("1 mon", "1 mon", "2 tue");
    }

    @ParameterizedTest
    @ValueSource(strings = {"t", "absent"})
    void theLoserOfTwoReplacementsIsToldToRunAgain(String name) {
        onFirst("lock", "names/locks", next -> them.run("CREATE OR REPLACE TABLE " + name + " AS SELECT 'them'"));

        assertFails(Condition.CONCURRENT_WRITE, () -> me.run("CREATE OR REPLACE TABLE " + name + " AS SELECT 'me'"));
        assertThat(me.rows("FROM " + name)).containsExactly("them");
    }

    @Test
    void aTransactionsOwnEarlierChangesAreNoConflict() {
        me.run("BEGIN", "DELETE FROM t WHERE id = 1", "INSERT OVERWRITE t SELECT id + 1, 'mon' FROM t", "COMMIT");

        assertThat(table()).containsExactly("2 tue", "3 mon");
    }
}
