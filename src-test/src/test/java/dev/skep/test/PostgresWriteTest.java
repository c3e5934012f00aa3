package dev.skep.test;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;

@NeedsServices
class PostgresWriteTest extends PostgresCase {
    private static final String STAGING_TABLES =
            "SELECT count(*) FROM pg_class WHERE relname LIKE 'skep_stage%' AND relkind = 'r'";
    private static final String WAITING = "SELECT count(*) FROM pg_locks WHERE NOT granted";

    @Test
    void writesEveryTypeThatItReads() throws SQLException {
        postgres.run(PostgresReadTest.EVERY_TYPE);
        postgres.run("CREATE TABLE copy (LIKE kinds)");
        skep.run("SET TIME ZONE 'Asia/Kolkata'");
        skep.run("CREATE TABLE kinds" + cluster.using("dbtable 'kinds'"));
        skep.run(
                "CREATE TEMP VIEW copy"
                        + cluster.using(
                                "dbtable 'public.\"copy\"', customSchema 'grid ARRAY<ARRAY<INT>>', batchsize 2, isolationLevel 'SERIALIZABLE'"));
        skep.run("INSERT INTO copy SELECT * FROM kinds");
        postgres.run("UPDATE kinds SET free = round(free, 18)");
        assertThat(postgres.run("SELECT * FROM copy ORDER BY id"))
                .isEqualTo(postgres.run("SELECT * FROM kinds ORDER BY id"));
        skep.run("CREATE TABLE made" + cluster.using("dbtable 'made'") + " AS SELECT * FROM kinds");
        assertThat(skep.difference("SELECT * FROM made", "SELECT * FROM kinds")).isEmpty();
    }

    @Test
    void createsOverwritesAndLeavesTheTable() throws SQLException {
        String using = cluster.using(
                "dbtable 't', createTableColumnTypes 's VARCHAR(5)', createTableOptions 'WITH (fillfactor = 70)'");
        fails("CREATE TABLE t" + using + " AS SELECT 1 n, 'too long' s", "22001");
        assertThat(value(postgres, "SELECT to_regclass('t')")).isNull();
        skep.run("CREATE TABLE t" + using + " AS SELECT 1 n, 'a' s");
        assertThat(value(postgres, "SELECT reloptions FROM pg_class WHERE relname = 't'"))
                .isEqualTo("{fillfactor=70}");
        skep.run("INSERT OVERWRITE t SELECT n + 1, s FROM t");
        skep.run("INSERT OVERWRITE t WITH ('truncate' = 'true') SELECT n + 1, s FROM t");
        skep.run(
                "INSERT OVERWRITE t WITH ('truncate' = 'true') SELECT * FROM t WITH ('partitionColumn' = 'n', 'lowerBound' = '0',"
                        + " 'upperBound' = '9', 'numPartitions' = '3') LIMIT 1");
        skep.run("DROP TABLE t");
        fails("CREATE TABLE t" + using + " AS SELECT 9 n, 'b' s", "42P07");
        assertThat(postgres.run("SELECT * FROM t")).containsExactly(List.of("3", "a"));
        assertThat(value(postgres, STAGING_TABLES)).isEqualTo("0");
    }

    @Test
    void aFailureLeavesTheOldRows() throws SQLException {
        postgres.run("CREATE TABLE t (n bigint PRIMARY KEY); INSERT INTO t VALUES (-1)");
        skep.run("CREATE TABLE t" + cluster.using("dbtable 't'"));
        fails("INSERT OVERWRITE t SELECT id % 19999 FROM range(20000)", "23505");
        fails("INSERT OVERWRITE t WITH ('truncate' = 'true') VALUES (1), (NULL)", "23502");
        fails("INSERT INTO t SELECT id div (19999 - id) FROM range(20000)", "22012");
        assertThat(postgres.run("SELECT * FROM t")).containsExactly(List.of("-1"));
        assertThat(value(postgres, STAGING_TABLES)).isEqualTo("0");
    }

    @Test
    void aRetriedTaskCountsOnce() throws SQLException {
        // The domain's check also runs in the staging table, and ends its own session once, after some batches.
        postgres.run("""
                CREATE SEQUENCE calls;
                CREATE DOMAIN fragile AS bigint
                  CHECK (CASE WHEN nextval('calls') = 15000 THEN pg_terminate_backend(pg_backend_pid()) ELSE true END);
                CREATE TABLE t (n fragile)""");
        skep.run("CREATE TABLE t" + cluster.using("dbtable 't'"));
        skep.run("INSERT INTO t SELECT id FROM range(20000)");
        assertThat(Long.parseLong(value(postgres, "SELECT last_value FROM calls")))
                .isGreaterThan(20_000);
        assertThat(postgres.run("SELECT count(*), count(DISTINCT n) FROM t"))
                .containsExactly(List.of("20000", "20000"));
    }

    @Test
    void clearsOnlyTheStagingOfDeadWriters() throws Exception {
        postgres.run("CREATE TABLE t (n bigint); INSERT INTO t VALUES (-1); CREATE TABLE other (n int)");
        skep.run("CREATE TABLE t" + cluster.using("dbtable 't'"));
        skep.run("CREATE TABLE other" + cluster.using("dbtable 'other'"));
        try (Database blocker = cluster.connect()) {
            blocker.run("BEGIN; LOCK TABLE t IN SHARE MODE");
            Process writer =
                    SkepProcess.start(List.of(), warehouse, List.of("INSERT OVERWRITE t SELECT id FROM range(100)"));
            try {
                await(WAITING, "1");
                skep.run("INSERT INTO other VALUES (1)");
                assertThat(value(postgres, STAGING_TABLES)).isEqualTo("1");
            } finally {
                writer.destroyForcibly().waitFor();
            }
        }
        await("SELECT count(*) FROM pg_stat_activity WHERE application_name = 'Skep' AND state <> 'idle'", "0");
        skep.run("INSERT INTO other VALUES (2)");
        assertThat(value(postgres, STAGING_TABLES)).isEqualTo("0");
        assertThat(postgres.run("SELECT * FROM t")).containsExactly(List.of("-1"));
    }

    @Test
    void aCancelledOrRobbedWriteChangesNothing() throws Exception {
        postgres.run("CREATE TABLE t (n bigint); INSERT INTO t VALUES (-1)");
        skep.run("CREATE TABLE t" + cluster.using("dbtable 't'"));
        for (boolean cancel : List.of(true, false)) {
            try (Database blocker = cluster.connect();
                    Statement statement = skep.connection.createStatement()) {
                blocker.run("BEGIN; LOCK TABLE t IN SHARE MODE");
                FutureTask<String> state = new FutureTask<>(() -> Assertions.assertThrows(
                                SQLException.class, () -> statement.execute("INSERT OVERWRITE t VALUES (1), (2)"))
                        .getMessage());
                new Thread(state).start();
                await(WAITING, "1");
                if (cancel) {
                    statement.cancel();
                } else {
                    postgres.run("TRUNCATE " + value(postgres, STAGING_TABLES.replace("count(*)", "relname")));
                    blocker.run("ROLLBACK");
                }
                assertThat(state.get()).contains(cancel ? "OPERATION_CANCELED" : "lost rows");
            }
            assertThat(postgres.run("SELECT * FROM t")).containsExactly(List.of("-1"));
            assertThat(value(postgres, STAGING_TABLES)).isEqualTo("0");
        }
    }

    @Test
    void anOverwriteLeavesOtherTablesAlone() throws SQLException {
        postgres.run("""
            CREATE TABLE t (id int PRIMARY KEY) PARTITION BY RANGE (id); CREATE TABLE part PARTITION OF t DEFAULT;
            INSERT INTO t VALUES (1); CREATE VIEW v AS TABLE t""");
        for (String name : List.of("t", "part", "v")) {
            skep.run("CREATE TABLE " + name + cluster.using("dbtable '" + name + "'"));
        }
        for (String key : List.of("t ON DELETE CASCADE", "t ON DELETE SET NULL", "part ON DELETE SET DEFAULT")) {
            postgres.run("CREATE TABLE child (id int REFERENCES " + key + "); INSERT INTO child VALUES (1)");
            assertThat(fails("INSERT OVERWRITE t VALUES (1)", "55000").getMessage())
                    .contains("child");
            fails("INSERT OVERWRITE part VALUES (1)", "55000");
            fails("INSERT OVERWRITE v VALUES (1)", "55000");
            assertThat(value(postgres, "TABLE child")).isEqualTo("1");
            postgres.run("DROP TABLE child");
        }
        postgres.run("CREATE TABLE other AS SELECT 1 id; CREATE RULE tidy AS ON DELETE TO t DO ALSO DELETE FROM other");
        assertThat(fails("INSERT OVERWRITE t VALUES (2)", "55000").getMessage()).contains("the rule tidy");
        skep.run("INSERT OVERWRITE t WITH ('truncate' = 'true') VALUES (2)");
        postgres.run("""
            DROP RULE tidy ON t; CREATE FUNCTION f() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN DELETE FROM other; RETURN NULL; END';
            CREATE TRIGGER tidy AFTER DELETE ON part FOR EACH ROW EXECUTE FUNCTION f()""");
        assertThat(fails("INSERT OVERWRITE t VALUES (3)", "55000").getMessage()).contains("the trigger tidy");
        postgres.run("DROP TRIGGER tidy ON part");
        skep.run("INSERT OVERWRITE t SELECT id + 2 FROM t");
        assertThat(postgres.run("SELECT * FROM t, other")).containsExactly(List.of("4", "1"));
    }

    @Test
    void anOverwriteLeavesInheritingTablesAlone() throws SQLException {
        postgres.run(
                "CREATE TABLE t (id int); CREATE TABLE heir () INHERITS (t); INSERT INTO t VALUES (1); INSERT INTO heir VALUES (2)");
        skep.run("CREATE TABLE t" + cluster.using("dbtable 't'"));
        assertThat(fails("INSERT OVERWRITE t VALUES (3)", "55000").getMessage()).contains("heir");
        skep.run("INSERT OVERWRITE t WITH ('truncate' = 'true') VALUES (3)");
        assertThat(postgres.run("SELECT tableoid::regclass, id FROM t ORDER BY id"))
                .containsExactly(List.of("heir", "2"), List.of("t", "3"));
    }
}
