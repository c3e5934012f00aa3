package dev.skep.engine.commit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.engine.error.Condition;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/**
 * Ways in which other writers of Hive tables have lost or doubled rows. Colliding appends are in {@link ConcurrentWritersTest},
 * attempts and stragglers in {@link TaskTest}, and the value that means NULL in {@link FaultTest}.
 */
class KnownFailuresTest extends WarehouseCase {
    /** SPARK-29037, SPARK-18372. */
    @Test
    void aRerunPublishesNoneOfAKilledJobsTasksAndClearsItsStaging() {
        for (int kill = 0; kill < 3; kill++) {
            killedAt("create", "_SUCCESS", "INSERT INTO t VALUES (3, 'wed')");
        }
        assertThat(TestSession.find(warehouse, "task_")).isNotEmpty();

        me.run("INSERT INTO t VALUES (3, 'wed')");

        assertThat(table()).containsExactly("1 mon", "2 tue", "3 wed");
        assertThat(staging()).isEmpty();
    }

    /** SPARK-29295. */
    @Test
    void anOverwriteOfAPartitionThatTheCatalogForgotReplacesItsFiles() {
        String create = "CREATE EXTERNAL TABLE e (id INT) PARTITIONED BY (day STRING) STORED AS PARQUET LOCATION '"
                + warehouse + "/outside'";
        me.run(create, "INSERT INTO e VALUES (1, 'mon'), (2, 'tue')", "DROP TABLE e", create);

        me.run("INSERT OVERWRITE e PARTITION (day = 'mon') VALUES (8)", "INSERT OVERWRITE e VALUES (9, 'tue')");

        assertThat(me.rows("SELECT * FROM e")).containsExactly("8 mon", "9 tue");
    }

    /** HIVE-28822, and DuckDB 10282, where a file's name decides what is replaced. */
    @Test
    void namesNeverRepeatAndAnOverwriteWithFewerFilesLeavesNoOldOne() {
        for (int run = 0; run < 3; run++) {
            me.run("INSERT INTO t SELECT /*+ REPARTITION(3) */ id, 'mon' FROM range(9)");
        }
        assertThat(dataFiles()).hasSize(11);

        me.run("INSERT OVERWRITE t VALUES (9, 'mon')");

        assertThat(dataFiles()).hasSize(2);
    }

    /** Kyuubi 4416 and 5926. */
    @Test
    void aFailedOverwriteLeavesTheDirectoryAsItWas() {
        List<Path> before = TestSession.find(warehouse.resolve("t"), "");

        assertFails(
                Condition.DIVIDE_BY_ZERO,
                () -> me.run("INSERT OVERWRITE t PARTITION (day = 'mon') SELECT 1 DIV (9000 - id) FROM range(9999)"));

        assertThat(TestSession.find(warehouse.resolve("t"), "")).isEqualTo(before);
    }

    /** Trino 29428. */
    @Test
    void aCatalogFailureAfterTheMovesDeletesNothing() {
        failEvery("replace", "node.json", new IOException("timed out"));

        assertFails(Condition.COMMIT_INCOMPLETE, () -> me.run("INSERT OVERWRITE t VALUES (8, 'mon'), (9, 'wed')"));
        me.session.rollback();
        me.close();

        assertThat(table()).containsExactly("2 tue", "8 mon", "9 wed");
    }

    /** Trino 5873 and 21868, DuckDB 11817. */
    @Test
    void manyInterleavedPartitionsFitASmallBudgetWithOneFileEach() {
        try (TestSession small = new TestSession(warehouse, "memory=2m", "threads=2")) {
            small.run("INSERT INTO t SELECT id, string(id % 500) FROM range(2000000)");
        }

        assertThat(dataFiles()).hasSize(502);
        assertThat(me.rows("SELECT count(*), sum(id) FROM t WHERE day NOT IN ('mon', 'tue')"))
                .containsExactly("2000000 1999999000000");
    }

    /** DuckDB 15916, ClickHouse 121436. */
    @Test
    void aReaderThatGlobsHiddenDirectoriesFindsNoStagedRetiredOrChecksumFile() {
        me.run("INSERT OVERWRITE t VALUES (8, 'mon')", "BEGIN", "INSERT OVERWRITE t VALUES (9, 'tue')");

        assertThat(TestSession.find(warehouse, ".staged")).hasSize(1);
        assertThat(TestSession.find(warehouse, ".retired")).hasSize(1);
        assertThat(TestSession.find(warehouse, ".crc")).isEmpty();
        assertThat(dataFiles())
                .hasSize(2)
                .allMatch(file -> file.getParent().getFileName().toString().startsWith("day="));
    }
}
