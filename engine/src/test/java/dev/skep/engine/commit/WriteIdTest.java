package dev.skep.engine.commit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skep.connector.DataType;
import dev.skep.engine.error.Condition;
import dev.skep.engine.expression.Expression.Literal;
import dev.skep.engine.session.ParameterRows;
import dev.skep.engine.session.PreparedSql;
import dev.skep.engine.session.RunControl;
import dev.skep.engine.vector.Batch;
import dev.skep.engine.vector.Vector;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.IntConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WriteIdTest extends WarehouseCase {
    private static final String[] JOB = {
        "SET skep.writeId='night 1'", "CREATE TABLE IF NOT EXISTS other (id INT)", "INSERT INTO t VALUES (3, 'wed')"
    };

    @Test
    void aRepeatWritesNothingAndWarns() {
        assertThat(me.run(JOB)).isEqualTo(1);

        assertThat(them.run(JOB)).isZero();
        assertThat(them.warnings()).singleElement().asString().contains("'night 1' was committed before");
        assertThat(table()).hasSize(3);
        assertThat(staging()).isEmpty();
    }

    @Test
    void onlyTheNextCommitTakesTheId() {
        me.run(JOB);

        assertThat(me.run(JOB[2])).isEqualTo(1);
        assertThat(table()).hasSize(4);
    }

    @Test
    void otherSqlUnderTheSameIdIsAnError() {
        me.run(JOB);

        assertFails(Condition.WRITE_ID_REUSED, () -> me.run(JOB[0], "INSERT INTO t VALUES (4, 'wed')"));
        assertThat(table()).hasSize(3);
    }

    @ParameterizedTest
    @CsvSource({"create, _SUCCESS", "rename, day=wed", "create, write-ids", "create, 3.done"})
    void aJobThatDiedCanJustRunAgain(String operation, String path) {
        killedAt(operation, path, JOB);

        me.run(JOB);

        assertThat(table()).containsExactly("1 mon", "2 tue", "3 wed");
    }

    @Test
    void aTransactionAndCreateTableAsCanBeRepeatedToo() {
        for (int run = 0; run < 2; run++) {
            me.run("SET skep.writeId=a", "CREATE TABLE made AS SELECT 1 AS id");
            me.run(
                    "SET skep.writeId=b",
                    "BEGIN",
                    "INSERT INTO made VALUES (2)",
                    "INSERT INTO t VALUES (3, 'wed')",
                    "COMMIT");
            assertThat(me.session.warnings()).hasSize(run);
        }

        assertThat(me.rows("SELECT id FROM made UNION ALL SELECT id FROM t")).containsExactly("1", "1", "2", "2", "3");
    }

    @Test
    void anIdOutlivesHistoryAndIsKeptForSevenDays() throws IOException {
        me.run(JOB);
        me.run("INSERT INTO t VALUES (4, 'thu')", "VACUUM t RETAIN 0 HOURS");
        Path id = TestSession.find(warehouse, "write-ids/").stream()
                .filter(file -> file.toString().endsWith(".json"))
                .findFirst()
                .orElseThrow();

        Files.setLastModifiedTime(id, FileTime.from(Instant.now().minus(Duration.ofHours(7 * 24 - 1))));
        assertThat(me.run(JOB)).isZero();
        Files.setLastModifiedTime(id, FileTime.from(Instant.now().minus(Duration.ofHours(7 * 24 + 1))));
        assertThat(me.run(JOB)).isEqualTo(1);
    }

    @Test
    void parametersAndBatchesArePartOfWhatIsCompared() {
        PreparedSql insert = me.session.prepare("INSERT INTO t VALUES (?, 'wed')");
        IntConsumer single =
                id -> me.session.execute(insert, List.of(new Literal(DataType.INT, id)), RunControl.unattended());
        IntConsumer batch = id -> me.session.executeBatch(
                insert,
                new ParameterRows(List.of(new Batch(List.of(Vector.of(DataType.INT, List.of(0, id))), 2)), new int[2]),
                RunControl.unattended());
        for (IntConsumer write : List.of(single, batch)) {
            String setId = "SET skep.writeId=" + (write.equals(single) ? "single" : "batch");
            for (int run = 0; run < 2; run++) {
                me.run(setId);
                write.accept(3);
            }
            me.run(setId);
            assertThatThrownBy(() -> write.accept(4)).hasStackTraceContaining("WRITE_ID_REUSED");
        }
        assertThat(table()).containsExactly("0 wed", "1 mon", "2 tue", "3 wed", "3 wed");
    }

    @Test
    void aStatementThatRunsTwiceCountsTwice() {
        String insert = "INSERT INTO t VALUES (3, 'wed')";
        me.run("SET skep.writeId=x", "BEGIN", insert, "COMMIT");

        assertFails(Condition.WRITE_ID_REUSED, () -> me.run("SET skep.writeId=x", "BEGIN", insert, insert, "COMMIT"));
    }

    @Test
    void ddlCannotCutATransactionThatHasAnId() {
        me.run("SET skep.writeId=x", "BEGIN", "INSERT INTO t VALUES (3, 'wed')");

        assertFails(Condition.ACTIVE_TRANSACTION, () -> me.run("CREATE TABLE u (n INT)"));
        assertFails(Condition.ACTIVE_TRANSACTION, () -> me.run("CREATE DATABASE d"));

        assertThat(table()).isEqualTo(INITIAL);
        me.run("COMMIT");
        assertThat(table()).hasSize(3);
    }

    @Test
    void ddlBeforeTheRowsLeavesTheIdForThem() {
        for (int run = 0; run < 2; run++) {
            me.run(
                    "SET skep.writeId=x",
                    "BEGIN",
                    "CREATE TABLE u AS SELECT 1 AS n",
                    "INSERT INTO u VALUES (2)",
                    "COMMIT");
        }
        me.run("INSERT INTO u VALUES (3)");

        assertThat(me.rows("FROM u")).containsExactly("1", "2", "3");
    }

    @ParameterizedTest
    @ValueSource(strings = {"DELETE FROM t WHERE id = 9", "BEGIN; DELETE FROM t WHERE id = 9; COMMIT"})
    void aStatementThatChangesNoRowsSpendsItsIdAndIsNotRunAgain(String statements) {
        for (int run = 0; run < 2; run++) {
            me.run("SET skep.writeId=x");
            me.run(statements.replace("; ", ";").split(";"));
            me.run("INSERT INTO t VALUES (9, 'wed')");
        }

        assertThat(table()).containsExactly("1 mon", "2 tue", "9 wed", "9 wed");
    }
}
