package dev.skep.engine.commit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skep.engine.error.Condition;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A rewrite keeps every value that it does not change, or else changes nothing. */
class FaithfulRewriteTest extends WarehouseCase {
    private static final String DELIMITED =
            "ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' COLLECTION ITEMS TERMINATED BY ':'";
    private static final String QUOTED = "ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.OpenCSVSerde'";
    private static final List<String> REWRITES = List.of(
            "DELETE FROM f WHERE id = 2",
            "UPDATE f SET id = id + 10",
            "MERGE INTO f USING t ON f.id = t.id WHEN MATCHED THEN UPDATE SET id = f.id + 10",
            "OPTIMIZE f");

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "USING csv | DECIMAL(5,2) | 1,1.239",
                "USING csv | FLOAT | 1,0.123456789012",
                "USING csv | DOUBLE | 1,12345678901234567891",
                "USING csv | INT | 1,007",
                "USING csv | DATE | 1,2024-01-31 09:30",
                "USING csv | TIMESTAMP | 1,2024-01-31 09:30:00.123456789",
                "USING csv | TIMESTAMP_NTZ | 1,2024-01-31T09:30:00+02:00",
                "USING csv | INT | 1,2,extra",
                DELIMITED + " | INT | 1,2.5",
                DELIMITED + " | INT | 1,2,extra",
                DELIMITED + " | ARRAY<DECIMAL(3,1)> | 1,1.5:1.25",
                DELIMITED + " | STRUCT<a: INT> | 1,1:2",
                QUOTED + " | DECIMAL(5,2) | 1,1.239",
                QUOTED + " | STRING | 1,a,extra",
                "USING json | INT | {\"id\":1,\"note\":\"extra\"}",
                "USING json | INT | {\"id\":1,\"V\":2}",
                "USING json | ARRAY<STRUCT<a: INT>> | {\"id\":1,\"v\":[{\"a\":1,\"b\":2}]}",
                "USING json | MAP<STRING, DECIMAL(5,2)> | {\"id\":1,\"v\":{\"k\":1.239}}",
                "USING json | STRING | {\"id\":1,\"v\":{\"nested\":true}}"
            })
    void textThatTheColumnsCannotHoldStopsIt(String format, String type, String line) {
        List<Path> files = createText(format, type, line);

        for (String statement : REWRITES) {
            assertFails(Condition.REWRITE_WOULD_LOSE_DATA, () -> me.run(statement))
                    .hasMessageContaining("f/a");
        }
        assertThat(TestSession.find(warehouse.resolve("f"), ""))
                .filteredOn(java.nio.file.Files::isRegularFile)
                .isEqualTo(files);
        assertThat(me.run("DELETE FROM f")).as("no row is copied").isEqualTo(3);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "USING csv | DECIMAL(5,2) | 1,1.2300 | 1.23",
                "USING csv | DOUBLE | 1,0.10000000000000001 | 0.1",
                "USING csv | DATE | 1,2024-01-31 00:00:00 | 2024-01-31",
                "USING csv | INT | 1 | null",
                "USING csv | INT | 1,0, | 0",
                DELIMITED + " | INT | 1,2.0,, | 2",
                DELIMITED + " | INT | 1 | null",
                "USING json | FLOAT | {\"id\":1,\"v\":1e-1,\"unset\":null} | 0.1"
            })
    void anotherSpellingOfTheSameValueDoesNot(String format, String type, String line, String value) {
        createText(format, type, line);

        me.run("OPTIMIZE f", "UPDATE f SET id = id + 10");

        assertThat(me.rows("SELECT v FROM f WHERE id = 11")).containsExactly(value);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "parquet | 'a' AS note | ",
                "orc | 'a' AS note | ",
                "parquet | array(named_struct('a', 1, 'b', 2)) AS v | , v ARRAY<STRUCT<a: INT>>",
                "orc | map('k', named_struct('a', 1, 'b', 2)) AS v | , v MAP<STRING, STRUCT<b: INT>>",
                "orc | 5000000000 AS v | , v INT",
                "orc | 1.239 AS v | , v DECIMAL(5,2)",
                "orc | named_struct('b', 0.1234567890123D, 'a', 1) AS v | , v STRUCT<a: INT, b: FLOAT>",
                "orc | '007' AS v | , v INT",
                "orc | TIMESTAMP '2024-01-31 09:30:00' AS v | , v DATE"
            })
    void whatAColumnarFileHoldsBeyondTheTableStopsIt(String format, String stored, String declared) {
        createColumnar(format, stored, declared);
        List<String> before = me.rows("FROM whole");

        for (String statement : REWRITES) {
            assertThatThrownBy(() -> me.run(statement)).hasMessageContaining("f/part-");
        }

        assertThat(me.rows("FROM whole")).isEqualTo(before);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "orc | 7L AS v | , v INT | 7",
                "parquet | 7 AS V | , v BIGINT, added STRING | 7",
                "parquet | named_struct('b', 1, 'a', 2) AS v | , v STRUCT<a: BIGINT, c: INT, b: INT> | [2, null, 1]"
            })
    void anotherTypeThatHoldsTheSameValuesDoesNot(String format, String stored, String declared, String value) {
        createColumnar(format, stored, declared);

        me.run("OPTIMIZE f");

        assertThat(me.rows("SELECT DISTINCT v FROM f")).containsExactly(value);
    }

    @Test
    void aDroppedColumnAndTheFilesCopyOfAPartitionColumnMayGo() {
        write("f/p=x/a", "{\"id\":1,\"gone\":2,\"p\":\"x\"}\n{\"id\":2}\n");
        me.run(
                "CREATE TABLE f (id INT, gone INT, p STRING) USING json PARTITIONED BY (p) LOCATION 'f'",
                "REPAIR TABLE f",
                "ALTER TABLE f DROP COLUMN gone",
                "DELETE FROM f WHERE id = 2");

        assertThat(me.rows("FROM f")).containsExactly("1 x");
    }

    private List<Path> createText(String format, String type, String line) {
        String plain = format.contains("json") ? "{\"id\":%d}\n" : "%d,\n";
        me.run("CREATE TABLE f (id INT, v " + type + ") " + format);
        return List.of(write("f/a", line + "\n" + plain.formatted(2)), write("f/b", plain.formatted(3)));
    }

    private void createColumnar(String format, String stored, String declared) {
        String rows = " SELECT CAST(id AS INT) AS id, " + stored + " FROM range(1, 3)";
        me.run(
                "CREATE TABLE whole USING " + format + " LOCATION 'f' AS" + rows,
                "INSERT INTO whole" + rows.replace("1, 3", "3, 20000"),
                "CREATE TABLE f (id INT" + Objects.toString(declared, "") + ") USING " + format + " LOCATION 'f'");
    }
}
