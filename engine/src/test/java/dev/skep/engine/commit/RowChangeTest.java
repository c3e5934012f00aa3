package dev.skep.engine.commit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.engine.error.Condition;
import dev.skep.engine.session.Result;
import dev.skep.engine.session.RunControl;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** UPDATE, DELETE, MERGE and OPTIMIZE: the files that they touch, their counts, their refusals and their concurrent writers. */
class RowChangeTest extends WarehouseCase {
    private static final String UPSERT = """
            MERGE INTO t USING (VALUES %s) s (id, day) ON t.id = s.id
            WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *""";

    @Test
    void rewritesOnlyTheFilesThatHoldChangedRows() {
        me.run("INSERT INTO t VALUES (3, 'mon'), (4, 'mon')");
        List<Path> before = dataFiles();

        assertThat(me.run("UPDATE t SET id = id * 10 WHERE id = 3")).isEqualTo(1);

        assertThat(table()).containsExactly("1 mon", "2 tue", "30 mon", "4 mon");
        assertThat(dataFiles()).hasSize(3).filteredOn(before::contains).hasSize(2);
        assertThat(me.rows("DESCRIBE HISTORY t")).anyMatch(row -> row.contains("UPDATE"));
    }

    @Test
    void aStatementThatMatchesNothingCommitsNothing() {
        List<String> history = me.rows("DESCRIBE HISTORY t");

        assertThat(me.run("DELETE FROM t WHERE id = 7")).isZero();
        assertThat(me.run("MERGE INTO t USING (SELECT 1 id) s ON t.id = s.id WHEN MATCHED AND day = 'x' THEN DELETE"))
                .isZero();
        assertThat(me.run("OPTIMIZE t")).isZero();

        assertThat(me.rows("DESCRIBE HISTORY t")).isEqualTo(history);
    }

    @Test
    void aRowMovesBetweenPartitions() {
        me.run("UPDATE t x SET x.day = 'wed' WHERE x.id = 1");

        assertThat(table()).containsExactly("1 wed", "2 tue");
        assertThat(dataFiles()).hasSize(2).noneMatch(file -> file.toString().contains("day=mon"));
    }

    @Test
    void mergeTakesTheFirstClauseThatApplies() {
        me.run("INSERT INTO t VALUES (3, 'wed'), (4, 'thu'), (5, 'fri')");

        long count = me.run("""
                WITH s AS (SELECT * FROM VALUES (1, 'drop'), (2, 'sat'), (3, 'keep'), (8, 'new'), (9, 'keep') v (id, note))
                MERGE INTO t USING s ON t.id = s.id
                WHEN MATCHED AND note = 'drop' THEN DELETE
                WHEN MATCHED AND note <> 'keep' THEN UPDATE SET day = note
                WHEN NOT MATCHED AND note <> 'keep' THEN INSERT (id) VALUES (id)
                WHEN NOT MATCHED BY SOURCE AND id = 4 THEN UPDATE SET id = -id""");

        assertThat(count).isEqualTo(4);
        assertThat(table()).containsExactly("-4 thu", "2 sat", "3 wed", "5 fri", "8 null");
    }

    @Test
    void twoSourceRowsForOneTargetRowAreAnError() {
        assertFails(Condition.MERGE_CARDINALITY_VIOLATION, () -> me.run(UPSERT.formatted("(1, 'a'), (1, 'b')")));
        assertThat(table()).isEqualTo(INITIAL);
        assertThat(staging()).isEmpty();

        assertThat(me.run(UPSERT.formatted("(7, 'a'), (7, 'b')"))).isEqualTo(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"parquet", "csv"})
    void aConditionThatCouldChangeItsMindIsAskedOnce(String format) {
        // Large enough to be cut into several splits.
        me.run("CREATE TABLE big USING " + format
                + " AS SELECT /*+ COALESCE(1) */ id, sha2(string(id), 256) AS h FROM range(150000)");

        long deleted = me.run("DELETE FROM big WHERE id > 140000 AND rand() < 0.5");
        assertThat(me.run("UPDATE big SET id = -1 WHERE id IN (SELECT id FROM big LIMIT 10)"))
                .isEqualTo(10);

        assertThat(deleted).isBetween(1L, 9998L);
        assertThat(
                        me.rows(
                                "SELECT count(*), count(DISTINCT h), count_if(id = -1), count_if(sha2(string(id), 256) <> h) FROM big"))
                .containsExactly("%1$d %1$d 10 10".formatted(150000 - deleted));
    }

    @Test
    void setsFieldsAndDefaults() {
        me.run(
                "CREATE TABLE n (id INT DEFAULT 7, s STRUCT<a: INT, b: STRUCT<c: STRING, d: INT>>)",
                "INSERT INTO n VALUES (1, struct(1, struct('x', 2)))",
                "UPDATE n SET s.b.c = 'y', s.a = s.b.d + id, id = DEFAULT");

        assertThat(me.rows("SELECT id, string(s) FROM n")).containsExactly("7 {3, {y, 2}}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            UPDATE t SET nope = 1                                                    | UNRESOLVED_COLUMN
            UPDATE t SET id = 1, ID = 2                                              | DATATYPE_MISMATCH
            UPDATE t SET id.x = 1                                                    | FIELD_NOT_FOUND
            UPDATE t SET id = day                                                    | INCOMPATIBLE_DATA_FOR_TABLE
            UPDATE t SET id = id * 3000000000                                        | CAST_OVERFLOW_IN_TABLE_INSERT
            UPDATE t SET id = max(id)                                                | UNSUPPORTED_EXPR_FOR_OPERATOR
            DELETE FROM t WHERE id                                                   | DATATYPE_MISMATCH
            OPTIMIZE t WHERE id = 1                                                  | INVALID_PARTITION_OPERATION
            MERGE INTO t USING range(1) s ON true WHEN NOT MATCHED THEN INSERT *     | UNRESOLVED_COLUMN
            MERGE INTO t USING t s ON true WHEN NOT MATCHED THEN INSERT VALUES (1)   | INSERT_COLUMN_ARITY_MISMATCH
            MERGE INTO t USING t s ON true WHEN NOT MATCHED THEN DELETE              | PARSE_SYNTAX_ERROR
            MERGE INTO t USING t s ON true WHEN MATCHED THEN DELETE WHEN MATCHED THEN DELETE | NON_LAST_MATCHED_CLAUSE_OMIT_CONDITION
            """)
    void refuses(String sql, Condition condition) {
        assertFails(condition, () -> me.run(sql));
        assertThat(table()).isEqualTo(INITIAL);
    }

    @Test
    void keepsTextExactAndRefusesToLoseWhatItCannotRead() throws IOException {
        me.run("CREATE TABLE c (id INT, note STRING, at TIMESTAMP_NTZ) USING csv");
        Files.writeString(warehouse.resolve("c/good.csv"), "1, padded ,2024-01-01T00:00:00.000001\n2,b,\n");
        Path bad = Files.writeString(warehouse.resolve("c/bad.csv"), "3,c,yesterday\n4,d,\n");

        me.run("DELETE FROM c WHERE id = 2");

        assertThat(me.rows("SELECT concat('<', note, '>'), string(at) FROM c WHERE id = 1"))
                .containsExactly("< padded > 2024-01-01 00:00:00.000001");
        for (String sql : List.of("DELETE FROM c WHERE id = 4", "UPDATE c SET id = 0 WHERE id > 2", "OPTIMIZE c")) {
            assertFails(Condition.MALFORMED_RECORD_IN_PARSING, () -> me.run(sql))
                    .hasMessageContainingAll("bad.csv", "yesterday");
        }
        assertThat(bad).exists();
    }

    @Test
    void aTransactionChangesItsOwnRows() {
        me.run(
                "BEGIN",
                "INSERT INTO t VALUES (3, 'wed'), (4, 'wed')",
                "UPDATE t SET id = id + 10",
                "DELETE FROM t WHERE id = 13");
        assertThat(table()).isEqualTo(INITIAL);

        me.run("COMMIT");

        assertThat(table()).containsExactly("11 mon", "12 tue", "14 wed");
        assertThat(staging()).isEmpty();
        me.run("RESTORE t TO VERSION AS OF 2");
        assertThat(table()).isEqualTo(INITIAL);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            UPDATE t SET id = 9 WHERE id = 1 | 2 tue,3 mon,5 mon,9 mon
            DELETE FROM t WHERE day = 'mon'  | 2 tue,5 mon
            OPTIMIZE t                       | 1 mon,2 tue,3 mon,5 mon
            """)
    void survivesAnAppendButNotTheLossOfItsFiles(String sql, String expected) {
        me.run("INSERT INTO t VALUES (3, 'mon')");
        onFirst("create", "_SUCCESS", next -> them.run("INSERT OVERWRITE t SELECT * FROM t"));
        assertFails(Condition.CONCURRENT_WRITE, () -> me.run(sql));
        me.run(
                "INSERT INTO t PARTITION (day = 'mon') SELECT 0 WHERE false",
                "DELETE FROM t WHERE id = 3",
                "INSERT INTO t VALUES (3, 'mon')");

        onFirst("create", "_SUCCESS", next -> them.run("INSERT INTO t VALUES (5, 'mon')"));
        me.run(sql);

        assertThat(String.join(",", table())).isEqualTo(expected);
        assertThat(staging()).isEmpty();
    }

    @Test
    void mergeLosesToAWriterThatAddsAMatch() {
        onFirst("create", "_SUCCESS", next -> them.run(UPSERT.formatted("(7, 'sun')")));

        assertFails(Condition.CONCURRENT_WRITE, () -> me.run(UPSERT.formatted("(7, 'sat')")));

        assertThat(table()).containsExactly("1 mon", "2 tue", "7 sun");
    }

    @Test
    void aRetriedTaskCountsItsRowsOnce() {
        me.run("INSERT INTO t VALUES (3, 'mon')");
        onFirst("open", "day=tue", next -> {
            throw new IOException("once");
        });

        assertThat(me.run("UPDATE t SET id = -id")).isEqualTo(3);
        assertThat(table()).containsExactly("-1 mon", "-2 tue", "-3 mon");
    }

    @Test
    void optimizeLeavesOneFileForEachBucket() {
        me.run(
                "CREATE TABLE b (id BIGINT) CLUSTERED BY (id) INTO 3 BUCKETS",
                "INSERT INTO b FROM range(30)",
                "INSERT INTO b FROM range(30)");

        assertThat(me.run("OPTIMIZE b")).isEqualTo(6);

        assertThat(TestSession.find(warehouse.resolve("b"), ".parquet")).hasSize(3);
        assertThat(me.run("OPTIMIZE b")).isZero();
    }

    @Test
    void optimizeMergesTheChosenPartitionsUnderAReader() {
        for (int i = 0; i < 3; i++) {
            me.run("INSERT INTO t VALUES (1, 'mon'), (2, 'tue')");
        }
        List<String> rows = table();
        Result reader = them.start("SELECT * FROM t", RunControl.unattended());

        assertThat(me.run("OPTIMIZE t WHERE day LIKE 'm%'")).isEqualTo(4);
        assertThat(dataFiles()).hasSize(5);
        assertThat(me.run("OPTIMIZE t")).isEqualTo(4);

        assertThat(dataFiles()).hasSize(2);
        assertThat(TestSession.drain(reader.rows())).isEqualTo(rows);
        assertThat(table()).isEqualTo(rows);
    }
}
