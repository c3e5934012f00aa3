package dev.skep.engine.commit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.engine.error.Condition;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WriteIdTest extends WarehouseCase {
    private static final String[] JOB = {
        "SET skep.writeId='night 1'", "CREATE TABLE IF NOT EXISTS other (id INT)", "INSERT INTO t VALUES (3, 'wed')"
    };

    @Test
    void aRepeatWritesNothingAndWarns() {
        assertThat(me.run(JOB)).isEqualTo(1);

        assertThat(rival.run(JOB)).isZero();
        assertThat(rival.warnings()).singleElement().asString().contains("'night 1' was committed before");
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
}
