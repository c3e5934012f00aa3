package dev.skep.engine.commit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.engine.error.Condition;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables that are altered, moved and replaced, beside their readers and concurrent writer writers. */
class RedefinitionTest extends WarehouseCase {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "ALTER TABLE t RENAME TO u",
                "ALTER TABLE t SET LOCATION 'elsewhere'",
                "ALTER TABLE t DROP PARTITION (day = 'mon')",
                "ALTER TABLE t PARTITION (day = 'mon') RENAME TO PARTITION (day = 'wed')",
                "ALTER TABLE t PARTITION (day = 'mon') SET LOCATION 'elsewhere'",
                "ALTER TABLE t ADD COLUMN extra INT",
                "CREATE OR REPLACE TABLE t AS SELECT 'x' AS other"
            })
    void aReaderKeepsItsMoment(String change) {
        AtomicBoolean changed = new AtomicBoolean();
        onFirst("list", "day=mon", unused -> {
            them.run(change);
            changed.set(true);
        });
        assertThat(me.rows("SELECT id, day FROM t")).isEqualTo(INITIAL);
        assertThat(changed).isTrue();
    }

    @Test
    void aQueryIsPlannedAgainIfItsTableIsReplacedBeforeItStarts() {
        onFirst("status", "/log/", unused -> them.run("CREATE OR REPLACE TABLE t AS SELECT 'x' AS other"));
        assertThat(me.rows("SELECT * FROM t")).containsExactly("x");
    }

    @Test
    void anAppendOutlivesHarmlessChangesAndNoOthers() {
        me.run("BEGIN", "INSERT INTO t VALUES (3, 'wed')");
        them.run("ALTER TABLE t SET TBLPROPERTIES (a = 'b')", "ALTER TABLE t ADD COLUMN extra INT");
        me.run("COMMIT");
        assertThat(table()).containsExactly("1 null mon", "2 null tue", "3 null wed");
        me.run("BEGIN", "INSERT INTO t VALUES (4, 4, 'wed')");
        them.run("ALTER TABLE t RENAME TO u");
        assertFails(Condition.CONCURRENT_WRITE, () -> me.run("COMMIT"));
        assertThat(me.rows("SELECT id FROM u")).containsExactly("1", "2", "3");
    }

    @Test
    void concurrentAlterationsAddUp() {
        onFirst("lock", "/lock", unused -> them.run("ALTER TABLE t ADD COLUMN a INT"));
        me.run("ALTER TABLE t ADD COLUMN b INT");
        assertThat(me.rows("SHOW COLUMNS IN t")).containsExactly("a", "b", "day", "id");
    }

    @Test
    void aReplacementMayReadItsTableAndChangesNothingIfItFails() {
        assertFails(Condition.DIVIDE_BY_ZERO, () -> me.run("REPLACE TABLE t AS SELECT 1 / (id - 2) AS x FROM t"));
        assertThat(table()).isEqualTo(INITIAL);
        me.run("REPLACE TABLE t PARTITIONED BY (id) AS SELECT * FROM t");
        assertThat(me.rows("SELECT * FROM parquet.`" + warehouse.resolve("t") + "`"))
                .containsExactly("mon 1", "tue 2");
        me.run("REPLACE TABLE t LOCATION 'elsewhere' AS SELECT day FROM t");
        assertThat(table()).containsExactly("mon", "tue");
        assertThat(warehouse.resolve("t")).doesNotExist();
        me.run("REPLACE TABLE t (n INT)");
        assertThat(table()).isEmpty();
        assertThat(dataFiles()).isNotEmpty().allMatch(file -> file.startsWith(warehouse.resolve("elsewhere")));
        assertFails(Condition.TABLE_OR_VIEW_NOT_FOUND, () -> me.run("REPLACE TABLE missing (n INT)"));
    }

    @Test
    void aReplacementThatReadItsTableLosesNoConcurrentRows() {
        onFirst("lock", "names/locks", unused -> them.run("INSERT INTO t VALUES (3, 'wed')"));
        assertFails(Condition.CONCURRENT_WRITE, () -> me.run("REPLACE TABLE t AS SELECT id FROM t"));
        assertThat(table()).hasSize(3);
    }

    @Test
    void aRenameTakesEveryFileAlongAndOverwritesNone() throws IOException {
        Files.writeString(warehouse.resolve("t/day=mon/_SUCCESS"), "");
        Files.writeString(Files.createDirectory(warehouse.resolve("t/notes")).resolve("a.txt"), "kept");
        Files.writeString(Files.createDirectory(warehouse.resolve("taken")).resolve("b.txt"), "kept");
        assertFails(Condition.LOCATION_ALREADY_EXISTS, () -> me.run("ALTER TABLE t RENAME TO taken"));
        me.run("ALTER TABLE t RENAME TO u");
        assertThat(warehouse.resolve("u/notes/a.txt")).hasContent("kept");
        assertThat(warehouse.resolve("u/day=mon/_SUCCESS")).exists();
        assertThat(warehouse.resolve("t")).doesNotExist();
    }

    @Test
    void aNewLocationIsForNewPartitions() {
        assertFails(Condition.INVALID_LOCATION, () -> me.run("ALTER TABLE t SET LOCATION '" + warehouse + "'"));
        me.run("ALTER TABLE t SET LOCATION 'elsewhere'", "INSERT INTO t VALUES (3, 'mon'), (4, 'wed')");
        assertThat(table()).containsExactly("1 mon", "2 tue", "3 mon", "4 wed");
        assertThat(me.rows("SELECT * FROM parquet.`" + warehouse.resolve("elsewhere") + "`"))
                .containsExactly("4 wed");
    }

    @ParameterizedTest
    @ValueSource(strings = {"parquet", "orc", "json", "csv"})
    void oldFilesReadAfterColumnsAreAddedAndWidened(String format) {
        me.run(
                "CREATE TABLE f (i INT, d DECIMAL(4, 1), x FLOAT, n SMALLINT, v VARCHAR(2)) USING " + format,
                "INSERT INTO f VALUES (1, 1.5, 0.5, 7, 'ab')",
                "ALTER TABLE f ALTER COLUMN i TYPE BIGINT, d TYPE DECIMAL(25, 2), x TYPE DOUBLE, n TYPE DECIMAL(12, 1), v TYPE STRING",
                "ALTER TABLE f ADD COLUMNS (s STRING DEFAULT 'it''s', t TIMESTAMP DEFAULT now())",
                "ALTER TABLE f ALTER s SET DEFAULT 'new'",
                "INSERT INTO f (i, s) VALUES (5000000000, NULL)",
                "INSERT INTO f (i) VALUES (3)");
        assertThat(me.rows("SELECT i, d, x, n, v FROM f WHERE s = 'it''s'")).containsExactly("1 1.50 0.5 7.0 ab");
        assertThat(me.rows("SELECT t FROM f")).isEqualTo(me.rows("SELECT t FROM f"));
        me.run("UPDATE f SET i = 2 WHERE i = 1", "OPTIMIZE f");
        assertThat(me.rows("SELECT i, s FROM f")).containsExactly("2 it's", "3 new", "5000000000 null");
        assertThat(me.rows("SELECT s FROM f")).containsExactly("it's", "new", "null");
        assertFails(Condition.NOT_SUPPORTED_CHANGE_COLUMN, () -> me.run("ALTER TABLE f ALTER i TYPE INT"));
    }

    @Test
    void columnsChangeOnlyWhereOldFilesStayRight() {
        me.run(
                "ALTER TABLE t ADD COLUMN gone INT",
                "INSERT INTO t VALUES (3, 3, 'mon')",
                "ALTER TABLE t DROP COLUMN gone");
        for (String action : List.of("ADD COLUMN GONE INT", "RENAME COLUMN id TO key", "DROP COLUMN day")) {
            assertFails(Condition.UNSUPPORTED_FEATURE, () -> me.run("ALTER TABLE t " + action));
        }
        me.run("ALTER TABLE t REPLACE COLUMNS (note STRING, id BIGINT)");
        assertThat(table()).containsExactly("null 1 mon", "null 2 tue", "null 3 mon");
        me.run(
                "CREATE TABLE x STORED AS TEXTFILE AS SELECT 1 AS a, 2 AS b",
                "ALTER TABLE x REPLACE COLUMNS (b INT, a INT, c INT)",
                "ALTER TABLE x CHANGE c d BIGINT COMMENT 'last'");
        assertThat(me.rows("SELECT a, b, d FROM x")).containsExactly("2 1 null");
        assertFails(Condition.UNSUPPORTED_FEATURE, () -> me.run("ALTER TABLE x DROP COLUMN a"));
    }
}
