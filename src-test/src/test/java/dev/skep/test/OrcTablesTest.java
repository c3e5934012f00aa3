package dev.skep.test;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** ORC files under tables that declare other columns, and changes of columns that would misread them. */
class OrcTablesTest extends WarehouseCase {
    private void declare(String value, String type) throws SQLException {
        run(
                "CREATE TABLE stored USING orc AS SELECT c, array(c) AS a FROM VALUES (NULL), (" + value + ") AS v(c)",
                "CREATE TABLE t (c %1$s, a ARRAY<%1$s>) USING orc LOCATION 'stored'".formatted(type));
    }

    @Test
    void aFilterMayRuleOutAWholeFile() throws SQLException {
        run("CREATE TABLE t STORED AS ORC AS SELECT id, 'a' s FROM range(3)");
        assertThat(run("SELECT * FROM t WHERE id = 5")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'orc.create.index' = 'false'",
                "'orc.row.index.stride' = '0'",
                "'orc.write.format' = '0.11'",
                "'orc.bloom.filter.columns' = '*'"
            })
    void filtersWorkWithAnyKindOfIndex(String property) throws SQLException {
        run("CREATE TABLE t STORED AS ORC TBLPROPERTIES (" + property
                + ") AS SELECT id * 2 AS id, 'a' AS s FROM range(25000)");
        assertThat(run("SELECT * FROM t WHERE id IN (5, 30000)")).isEqualTo("30000|a");
        assertThat(run("SELECT * FROM t WHERE id = 5 OR s = 'b' OR s IS NULL")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "5000000000|INT",
                "300|TINYINT",
                "1234.5|DECIMAL(4,1)",
                "1e300|FLOAT",
                "double('NaN')|BIGINT",
                "'seven'|INT",
                "'soon'|DATE"
            })
    void aValueThatDoesNotFitItsColumnIsAnError(String value, String type) throws SQLException {
        declare(value, type);
        for (String column : List.of("c", "a")) {
            assertRefused(
                    "SELECT " + column + " FROM t",
                    "FAILED_READ_FILE",
                    ".orc",
                    "cannot be read as " + type.toLowerCase(Locale.ROOT));
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "7L|TINYINT|7",
                "1.50|DECIMAL(2,1)|1.5",
                "'12'|INT|12",
                "12|STRING|12",
                "binary('ab')|STRING|ab",
                "DATE '2024-01-31'|STRING|2024-01-31"
            })
    void aValueThatFitsIsConverted(String value, String type, String text) throws SQLException {
        declare(value, type);
        assertThat(run("SELECT c, a[0] FROM t")).isEqualTo(text + "|" + text + "; null|null");
        assertThat(warningsOf("SELECT * FROM t")).isEmpty();
    }

    @Test
    void roundingIsReportedAndNeverWrittenBack() throws SQLException {
        declare("1.239", "DECIMAL(5,2)");
        assertThat(warningsOf("SELECT c FROM t")).contains("rounded to decimal(5,2)");
        assertRefused("DELETE FROM t WHERE c IS NULL", "DELETE");
        assertThat(run("SELECT c FROM stored")).isEqualTo("1.239; null");
    }

    @Test
    void aHiveTableHasACodecThatOldHiveHas() throws IOException, SQLException {
        run("CREATE TABLE hive STORED AS ORC AS SELECT 1 AS n", "CREATE TABLE spark USING orc AS SELECT 1 AS n");
        assertThat(skep.dataFiles("hive").get(0).toString()).endsWith(".snappy.orc");
        assertThat(skep.dataFiles("spark").get(0).toString()).endsWith(".zstd.orc");
        run("SET spark.sql.orc.compression.codec = lz4", "INSERT OVERWRITE hive VALUES (2)");
        assertThat(skep.dataFiles("hive").get(0).toString()).endsWith(".lz4.orc");
    }

    @Test
    void unnamedColumnsKeepTheirPlaces() throws SQLException {
        run(
                "CREATE TABLE old USING orc AS SELECT 1 AS _col0, 2 AS _col1, 3 AS _col2",
                "CREATE TABLE t (a INT, b INT, c INT) USING orc LOCATION 'old'");
        assertRefused("ALTER TABLE t DROP COLUMN a", "by position");
        assertRefused("ALTER TABLE t REPLACE COLUMNS (b INT, a INT, c INT)", "by position");
        assertRefused("ALTER TABLE t REPLACE COLUMNS (a INT, x INT, b INT, c INT)", "by position");
        run("ALTER TABLE t REPLACE COLUMNS (a BIGINT, b INT, c INT, d INT DEFAULT 9)");
        assertThat(run("SELECT * FROM t")).isEqualTo("1|2|3|9");
    }

    @Test
    void namedColumnsCanBeDroppedUnlessTheTableIsHives() throws SQLException {
        run("CREATE TABLE t USING orc AS SELECT 1 AS a, 2 AS _color", "ALTER TABLE t DROP COLUMN a");
        assertThat(run("SELECT * FROM t")).isEqualTo("2");
        run("CREATE TABLE h STORED AS ORC AS SELECT 1 AS a, 2 AS b");
        assertRefused("ALTER TABLE h DROP COLUMN a", "Trino", "by position");
        assertThat(run("TRUNCATE TABLE h", "ALTER TABLE h DROP COLUMN a", "SHOW COLUMNS IN h"))
                .isEqualTo("b");
    }
}
