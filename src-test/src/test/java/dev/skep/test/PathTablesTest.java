package dev.skep.test;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Files that are read by their path, or by {@code read_files}. */
class PathTablesTest extends WarehouseCase {
    @Test
    void basePathGivesTheColumnsOfTheDirectoriesAbove() throws Exception {
        file("a/y=1/m=2/a.csv", "7\n");
        file("a/y=2/m=3/a.csv", "8\n");
        assertThat(run("SELECT * FROM csv.`$DIR/a/y=1` WITH (basePath = '$DIR/a')"))
                .isEqualTo("7|1|2");
        assertThat(run("SELECT * FROM csv.`$DIR/a/*/m=3/a.csv` WITH (basePath = '$DIR/a/')"))
                .isEqualTo("8|2|3");
        assertRefused("SELECT * FROM csv.`$DIR/a/y=1` WITH (basePath = '$DIR/a/y=2')", "does not hold");
        assertRefused("CREATE TABLE t USING csv OPTIONS (path '$DIR/a/y=1', basePath '$DIR/a')", "temporary view");
        assertThat(run(
                        "CREATE TABLE t USING csv OPTIONS (path '$DIR/a', basePath '$DIR/a')",
                        "MSCK REPAIR TABLE t",
                        "SELECT * FROM t"))
                .isEqualTo("7|1|2; 8|2|3");
    }

    @Test
    void choosesFilesByTheTimeOfTheirChange() throws Exception {
        for (int hour = 1; hour <= 3; hour++) {
            Files.setLastModifiedTime(
                    file("a/" + hour, hour + "\n"), FileTime.from(Instant.parse("2024-01-31T0" + hour + ":00:00Z")));
        }
        assertThat(
                        run(
                                "SELECT * FROM text.`$DIR/a` WITH (modifiedAfter = '2024-01-31T01:00:00', modifiedBefore = '2024-01-31T03:00:00')"))
                .isEqualTo("2");
        assertThat(run("SELECT * FROM text.`$DIR/a` WITH (modifiedAfter = '2024-01-31T03:30:00', timeZone = '+01:00')"))
                .isEqualTo("3");
        assertRefused(
                "SELECT * FROM text.`$DIR/a` WITH (modifiedAfter = 'today')", "modifiedAfter", "2024-01-31T09:30:00");
    }

    @Test
    void settingsTurnTypeInferenceOffAndMergingOn() throws Exception {
        run(
                "INSERT OVERWRITE DIRECTORY '$DIR/a/zip=01234' USING parquet SELECT 1 a",
                "INSERT OVERWRITE DIRECTORY '$DIR/a/zip=90210' USING parquet SELECT 2 b");
        assertThat(run("SELECT * FROM parquet.`$DIR/a`")).isEqualTo("1|1234; null|90210");
        run(
                "SET spark.sql.sources.partitionColumnTypeInference.enabled=false",
                "SET spark.sql.parquet.mergeSchema=true");
        assertThat(run("SELECT * FROM parquet.`$DIR/a`")).isEqualTo("1|null|01234; null|2|90210");
    }

    @Test
    void aLongNumberInADirectorysNameKeepsItsDigits() throws Exception {
        file("a/id=12345678901234567890123/1", "a\n");
        assertThat(run("SELECT id FROM text.`$DIR/a`")).isEqualTo("12345678901234567890123");
    }

    @Test
    void noDirectoryIsPassedOverInSilence() throws Exception {
        file("a/p=1/1", "1\n");
        file("a/p=1/HIVE_UNION_SUBDIR_1/1", "2\n");
        Files.createDirectories(directory.resolve("a/empty"));
        assertThat(run("SELECT * FROM text.`$DIR/a`")).isEqualTo("1|1; 2|1");
        file("a/p=1/more/1", "3\n");
        assertRefused("SELECT * FROM text.`$DIR/a`", "p=1/more", "recursiveFileLookup");
        assertThat(run("SELECT * FROM text.`$DIR/a` WITH (recursiveFileLookup = 'false')"))
                .isEqualTo("1|1; 2|1");
        assertThat(run("SET mapred.input.dir.recursive=true", "SELECT * FROM text.`$DIR/a`"))
                .isEqualTo("1|1; 2|1; 3|1");
    }

    @Test
    void aFileMayHoldItsPartitionColumnToo() throws Exception {
        file("s/shop=oslo/a.csv", "id,shop,item\n1,oslo,pen\n");
        assertThat(run("SELECT * FROM csv.`$DIR/s` WITH (header = 'true') WHERE shop = 'oslo'"))
                .isEqualTo("1|oslo|pen");
        assertThat(run("CREATE TEMPORARY VIEW v USING csv OPTIONS (path '$DIR/s', header 'true')", "SELECT * FROM v"))
                .isEqualTo("1|oslo|pen");
        assertThat(run("SELECT * FROM read_files('$DIR/s')")).isEqualTo("1|oslo|pen");
        run(
                "CREATE TABLE t (id INT, item STRING, shop STRING) USING csv OPTIONS (header 'true') PARTITIONED BY (shop) LOCATION '$DIR/s'",
                "MSCK REPAIR TABLE t");
        assertRefused("SELECT item FROM t", "The header");
        file("s/shop=oslo/b.csv", "id,shop,item\n2,bergen,ink\n");
        assertRefused("SELECT * FROM read_files('$DIR/s')", "b.csv", "'bergen'");
    }

    @Test
    void readFilesTakesColumnsFromTheDirectoriesThatAGlobMatches() throws Exception {
        file("in/day=2024-01-01/a.csv", "id\n1\n");
        file("in/day=2024-01-02/a.csv", "id\n2\n");
        run(
                "CREATE TABLE t (id INT) PARTITIONED BY (day DATE)",
                "INSERT INTO t BY NAME SELECT * FROM read_files('$DIR/in/*/*.csv')");
        assertThat(run("SELECT * FROM t")).isEqualTo("1|2024-01-01; 2|2024-01-02");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "INSERT INTO t SELECT DISTINCT * FROM f",
                "INSERT INTO t SELECT f.* FROM range(9) r JOIN f ON r.id = f.id",
                "INSERT INTO t SELECT max(id), v FROM f GROUP BY v",
                "INSERT INTO t SELECT * FROM f QUALIFY row_number() OVER (PARTITION BY id ORDER BY v) = 1",
                "INSERT INTO t SELECT * FROM f WHERE id = 1 UNION SELECT * FROM f WHERE id > 1",
                "MERGE INTO t USING f ON t.id = f.id WHEN NOT MATCHED THEN INSERT *"
            })
    void textReachesItsColumnUnchangedOrIsRefused(String sql) throws Exception {
        file("v.csv", "id,v\n1,1.1\n2,1.10\n3,2\n4,2.25\n");
        run(
                "CREATE TEMPORARY VIEW f AS SELECT * FROM read_files('$DIR/v.csv')",
                "CREATE TABLE t (id INT, v STRING)",
                sql);
        assertThat(run("SELECT * FROM t")).isEqualTo("1|1.1; 2|1.10; 3|2; 4|2.25");
        run("DROP TABLE t", "CREATE TABLE t (id INT, v DECIMAL(5,1))");
        assertRefused(sql, "2.25");
        run("INSERT INTO t SELECT * FROM f WHERE id < 4");
        assertThat(run("SELECT * FROM t")).isEqualTo("1|1.1; 2|1.1; 3|2.0");
    }

    @Test
    void aPointBesideDecimalCommasIsInDoubt() throws Exception {
        file("stock.tsv", "qty\tprice\n12\t0,35\n1.500\t12,5\n");
        assertRefused("SELECT sum(qty) FROM read_files('$DIR/stock.tsv')", "decimalSeparator");
        assertThat(run("SELECT sum(qty) FROM read_files('$DIR/stock.tsv', decimalSeparator => ',')"))
                .isEqualTo("1512");
    }
}
