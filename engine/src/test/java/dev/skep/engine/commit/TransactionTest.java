package dev.skep.engine.commit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.engine.error.Condition;
import dev.skep.engine.session.RunControl;
import dev.skep.engine.vector.BatchStream;
import org.junit.jupiter.api.Test;

class TransactionTest extends WarehouseCase {
    @Test
    void writesToSeveralTablesShowTogetherAtCommit() {
        me.run(
                "CREATE TABLE other (id INT)",
                "BEGIN",
                "INSERT OVERWRITE t VALUES (8, 'mon')",
                "INSERT INTO other VALUES (9)");
        assertThat(me.rows("SELECT id FROM t UNION ALL SELECT id FROM other")).containsExactly("2", "8", "9");
        assertThat(them.rows("SELECT id FROM t UNION ALL SELECT id FROM other")).containsExactly("1", "2");

        me.session.commit();

        assertThat(them.rows("SELECT id FROM t UNION ALL SELECT id FROM other")).containsExactly("2", "8", "9");
        assertThat(staging()).isEmpty();
    }

    @Test
    void rollbackAndCloseDiscard() {
        me.run("BEGIN", "INSERT INTO t VALUES (8, 'wed')", "TRUNCATE TABLE t");
        me.session.rollback();
        assertThat(me.rows("SELECT * FROM t")).isEqualTo(INITIAL);

        me.run("INSERT OVERWRITE t VALUES (9, 'mon')");
        me.close();

        assertThat(table()).isEqualTo(INITIAL);
        assertThat(staging()).isEmpty();
    }

    @Test
    void statementsTakeEffectInTheirOrder() {
        me.run(
                "BEGIN",
                "INSERT INTO t VALUES (3, 'mon'), (4, 'wed'), (5, 'thu')",
                "INSERT OVERWRITE t PARTITION (day = 'mon') SELECT sum(id) FROM t",
                "INSERT INTO t VALUES (6, 'mon'), (7, 'thu')",
                "TRUNCATE TABLE t PARTITION (day = 'thu')",
                "INSERT INTO t VALUES (8, 'thu')",
                "INSERT INTO t PARTITION (day = 'fri') SELECT 1 WHERE false");
        assertThat(me.rows("SHOW PARTITIONS t")).hasSize(5);

        me.run("COMMIT");

        assertThat(table()).containsExactly("15 mon", "2 tue", "4 wed", "6 mon", "8 thu");
        assertThat(them.rows("SHOW PARTITIONS t")).hasSize(5);
    }

    @Test
    void aFailedStatementUndoesOnlyItself() {
        me.run("CREATE TABLE other (id INT)", "BEGIN", "INSERT INTO t VALUES (3, 'wed')");

        assertFails(
                Condition.DIVIDE_BY_ZERO,
                () -> me.run("INSERT INTO t SELECT 1 DIV (90000 - id), 'wed' FROM range(99999)"));
        assertFails(
                Condition.INVALID_PARTITION_VALUE,
                () -> me.run("INSERT INTO t VALUES (4, 'wed'), (5, repeat('x', 300))"));
        assertFails(
                Condition.DIVIDE_BY_ZERO,
                () -> me.run("FROM range(2) INSERT OVERWRITE t SELECT id, 'wed' INSERT INTO other SELECT 1 DIV id"));
        me.run("INSERT INTO t VALUES (6, 'wed')", "COMMIT");

        assertThat(table()).containsExactly("1 mon", "2 tue", "3 wed", "6 wed");
        assertThat(staging()).isEmpty();
    }

    @Test
    void rowsOfManyStatementsShareFiles() {
        me.run("BEGIN");
        for (int id = 0; id < 200; id++) {
            me.run(
                    "INSERT INTO t VALUES (" + id + ", 'd" + id % 2 + "')",
                    "INSERT INTO t PARTITION (day = 'd0') SELECT id FROM range(2)");
        }
        me.run("COMMIT");

        assertThat(table()).hasSize(602);
        assertThat(dataFiles()).hasSize(4);
    }

    @Test
    void ddlCommitsTheOpenTransaction() {
        me.run(
                "BEGIN",
                "INSERT INTO t VALUES (3, 'wed')",
                "CREATE TABLE other AS SELECT id FROM t",
                "INSERT INTO other VALUES (4)");
        me.session.rollback();

        assertThat(table()).contains("3 wed");
        assertThat(them.rows("SELECT * FROM other")).containsExactly("1", "2", "3");
    }

    @Test
    void aLostRaceRollsBackAllTables() {
        me.run(
                "CREATE TABLE other (id INT)",
                "BEGIN",
                "INSERT INTO other VALUES (1)",
                "INSERT OVERWRITE t SELECT id + 10, day FROM t");
        them.run("INSERT INTO t VALUES (3, 'mon')");

        assertFails(Condition.CONCURRENT_WRITE, me.session::commit);
        assertThat(me.rows("SELECT id FROM t UNION ALL SELECT id FROM other")).containsExactly("1", "2", "3");
        assertThat(staging()).isEmpty();
    }

    @Test
    void aResultOfItsOwnRowsOutlivesTheCommit() {
        me.run("BEGIN", "INSERT INTO t VALUES (3, 'wed')");
        BatchStream rows = me.start("SELECT * FROM t", RunControl.unattended()).rows();
        me.run("COMMIT", "TRUNCATE TABLE t");

        assertThat(TestSession.drain(rows)).containsExactly("1 mon", "2 tue", "3 wed");
    }
}
