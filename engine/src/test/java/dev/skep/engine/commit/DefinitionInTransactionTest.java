package dev.skep.engine.commit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skep.engine.error.Condition;
import dev.skep.engine.error.SkepException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** DDL ends an open transaction only if it takes effect. */
class DefinitionInTransactionTest extends WarehouseCase {
    private static final List<String> WRITTEN = List.of("2 tue", "3 wed");

    @BeforeEach
    void begin() {
        me.run("CREATE DATABASE d", "CREATE TABLE d.x (n INT)", "CREATE TEMPORARY VIEW v AS SELECT 1");
        me.run("BEGIN", "DELETE FROM t WHERE id = 1", "INSERT INTO t VALUES (3, 'wed')");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "CREATE TABLE t (n INT)",
                "CREATE TABLE u AS SELECT 1 / (id - 3) FROM t",
                "REPLACE TABLE t AS SELECT 1 / (id - 3) FROM t",
                "CREATE VIEW t AS SELECT 1",
                "DROP TABLE missing",
                "UNDROP TABLE missing",
                "ALTER TABLE t ADD PARTITION (day = 'wed')",
                "ALTER TABLE t DROP PARTITION (day = 'sun')",
                "ALTER TABLE t ADD COLUMN id INT",
                "RESTORE t TO VERSION AS OF 99",
                "CREATE DATABASE d",
                "DROP DATABASE d"
            })
    void ddlThatFailsLeavesItOpen(String statement) {
        assertThatThrownBy(() -> me.run(statement)).isInstanceOf(SkepException.class);

        assertStillOpen();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "CREATE TABLE IF NOT EXISTS t (n INT)",
                "CREATE VIEW IF NOT EXISTS t AS SELECT 1",
                "DROP TABLE IF EXISTS missing",
                "DROP TABLE v",
                "ALTER TABLE t ADD IF NOT EXISTS PARTITION (day = 'wed')",
                "ALTER TABLE t DROP IF EXISTS PARTITION (day = 'sun')",
                "ALTER TABLE t UNSET TBLPROPERTIES IF EXISTS (a)",
                "MSCK REPAIR TABLE t",
                "VACUUM t",
                "ANALYZE TABLE t COMPUTE STATISTICS",
                "CREATE DATABASE IF NOT EXISTS d",
                "DROP DATABASE IF EXISTS missing CASCADE"
            })
    void ddlThatDefinesNothingLeavesItOpen(String statement) {
        me.run(statement);

        assertStillOpen();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "CREATE DATABASE e > t",
                "DROP DATABASE d CASCADE > t",
                "CREATE TABLE u AS FROM t > u",
                "REPLACE TABLE t AS FROM t > t",
                "ALTER TABLE t RENAME TO u > u",
                "ALTER TABLE t SET TBLPROPERTIES (a = 1) > t",
                "DROP TABLE t; UNDROP TABLE t > t",
                "ALTER TABLE t PARTITION (day = 'wed') RENAME TO PARTITION (day = 'x');"
                        + "ALTER TABLE t PARTITION (day = 'x') RENAME TO PARTITION (day = 'wed') > t"
            })
    void ddlThatTakesEffectCommitsItFirst(String statementsAndTable) {
        String[] parts = statementsAndTable.split(" > ", -1);

        me.run(parts[0].split(";"));
        me.session.rollback();

        assertThat(them.rows("FROM " + parts[1])).isEqualTo(WRITTEN);
        assertThat(staging()).isEmpty();
    }

    @Test
    void ddlDoesNotHappenIfTheTransactionFails() {
        them.run("INSERT OVERWRITE t VALUES (9, 'mon')");

        assertFails(Condition.CONCURRENT_WRITE, () -> me.run("DROP TABLE d.x"));

        assertThat(them.rows("FROM d.x")).isEmpty();
        assertThat(me.rows("FROM t")).containsExactly("2 tue", "9 mon");
    }

    private void assertStillOpen() {
        assertThat(table()).isEqualTo(INITIAL);
        me.run("COMMIT");
        assertThat(table()).isEqualTo(WRITTEN);
    }
}
