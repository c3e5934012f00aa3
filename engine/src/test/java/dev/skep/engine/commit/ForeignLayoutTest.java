package dev.skep.engine.commit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.engine.error.Condition;
import dev.skep.engine.session.RunControl;
import dev.skep.engine.vector.BatchStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Directories as Hive, pyarrow, Spark's streams and accidents leave them are read aright, or the read says why not. */
class ForeignLayoutTest extends WarehouseCase {
    private static final String RECURSE = "SET mapreduce.input.fileinputformat.input.dir.recursive=true";

    @Test
    void subdirectoriesAreReadOnRequestAndNeverSkipped() {
        createUnion();

        assertFails(Condition.FAILED_READ_FILE, () -> me.rows("FROM u")).hasMessageContaining("HIVE_UNION_SUBDIR_1");
        assertThat(me.rows("SELECT * FROM u WHERE d = 'y'")).containsExactly("4 y");
        assertThat(me.rows("SELECT * FROM u WITH (recursiveFileLookup = 'false')"))
                .containsExactly("4 y");
        me.run(RECURSE);
        assertThat(me.rows("FROM u")).containsExactly("1 x", "2 x", "3 x", "4 y");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "INSERT OVERWRITE u PARTITION (d = 'x') VALUES (9) > 4 y,9 x",
                "TRUNCATE TABLE u > ",
                "ALTER TABLE u DROP PARTITION (d = 'x') > 4 y",
                "UPDATE u SET id = id + 4 WHERE d = 'x' > 4 y,5 x,6 x,7 x",
                "OPTIMIZE u > 1 x,2 x,3 x,4 y"
            })
    void whatReplacesAPartitionTakesItsSubdirectories(String statementAndRows) {
        String[] parts = statementAndRows.split(" > ", -1);
        createUnion();
        me.run(RECURSE);
        BatchStream running = me.start("FROM u", RunControl.unattended()).rows();

        me.run(parts[0]);

        assertThat(String.join(",", them.rows("FROM u"))).isEqualTo(parts[1]);
        assertThat(TestSession.find(warehouse, "SUBDIR")).isEmpty();
        assertThat(TestSession.drain(running)).hasSize(4);
        me.run("RESTORE u TO VERSION AS OF 2");
        assertThat(me.rows("FROM u")).containsExactly("1 x", "2 x", "3 x", "4 y");
    }

    @Test
    void aRenamedPartitionTakesItsSubdirectoriesAlong() {
        createUnion();

        me.run(RECURSE, "ALTER TABLE u PARTITION (d = 'x') RENAME TO PARTITION (d = 'z')");

        assertThat(me.rows("FROM u")).containsExactly("1 z", "2 z", "3 z", "4 y");
        assertThat(warehouse.resolve("u/d=x")).doesNotExist();
    }

    @Test
    void aTableMaySayThatItsSubdirectoriesAreNotItsOwn() {
        write("e/a.csv", "1\n");
        Path archived = write("e/archive/a.csv", "2\n");
        me.run("CREATE TABLE e (x INT) USING csv LOCATION 'e' TBLPROPERTIES (recursiveFileLookup = false)");

        assertThat(me.rows("FROM e")).containsExactly("1");
        me.run("INSERT OVERWRITE e VALUES (3)");
        assertThat(archived).exists();
    }

    @Test
    void anOverwriteTakesTheSubdirectoriesOfAGivenLocationOnlyIfTheTableReadsThem() {
        Path union = write("e/HIVE_UNION_SUBDIR_1/000000_0", "1\n");
        Path archived = write("e/archive/a.csv", "2\n");
        me.run("CREATE TABLE e (x INT) USING csv LOCATION 'e'");

        assertFails(Condition.UNSUPPORTED_OVERWRITE, () -> me.run("INSERT OVERWRITE e VALUES (3)"))
                .hasMessageContaining("archive/a.csv");
        assertThat(List.of(union, archived)).allMatch(Files::exists);
        me.run(RECURSE, "INSERT OVERWRITE e VALUES (3)");
        assertThat(them.rows("FROM e")).containsExactly("3");
    }

    @Test
    void percentEncodedUtf8IsText() {
        write("e/city=S%C3%A3o%20Paulo/a.csv", "1\n");
        write("e/city=K%F6ln/a.csv", "2\n");
        me.run("CREATE TABLE e (id INT, city STRING) USING csv PARTITIONED BY (city) LOCATION 'e'", "REPAIR TABLE e");

        assertThat(me.rows("FROM csv.`" + warehouse.resolve("e") + "`")).containsExactly("1 São Paulo", "2 Köln");
        me.run("INSERT OVERWRITE e PARTITION (city = 'São Paulo') VALUES (3)", "REPAIR TABLE e");
        assertThat(me.rows("FROM e")).containsExactly("2 Köln", "3 São Paulo");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"INT 2020.0 2021", "TINYINT 300 3", "DECIMAL(3,1) 1.25 1.5", "DATE 2024-01-31T10 2024-01-30"})
    void aPartitionValueThatDoesNotFitIsAnErrorUntilItIsRenamed(String typeAndValues) {
        String[] parts = typeAndValues.split(" ", -1);
        write("e/y=" + parts[1] + "/k=a/a.csv", "1\n");
        write("e/y=" + parts[2] + "/k=b/a.csv", "2\n");
        me.run(
                "CREATE TABLE e (id INT, y " + parts[0] + ", k STRING) USING csv PARTITIONED BY (y, k) LOCATION 'e'",
                "REPAIR TABLE e");

        assertFails(Condition.CAST_INVALID_INPUT, () -> me.rows("FROM e")).hasMessageContaining("y=" + parts[1]);
        assertFails(Condition.CAST_INVALID_INPUT, () -> me.run("DELETE FROM e WHERE y IS NULL"));
        assertThat(me.rows("SELECT id FROM e WHERE k = 'b'")).containsExactly("2");

        me.run(
                "ALTER TABLE e PARTITION (y = '%s', k = 'a') RENAME TO PARTITION (y = '%s', k = 'a')"
                        .formatted(parts[1], parts[2]),
                "REPAIR TABLE e");
        assertThat(me.rows("SELECT id FROM e")).containsExactly("1", "2");
    }

    @Test
    void aPartitionValueThatWouldReadBackAsAnotherIsRefused() {
        me.run(
                "SET TIME ZONE 'America/New_York'",
                "CREATE TABLE e (id INT, ts TIMESTAMP, b BINARY) PARTITIONED BY (ts, b)",
                "INSERT INTO e VALUES (1, TIMESTAMP '2024-11-03 05:00:00Z', X'41')");
        for (String statement : List.of(
                "INSERT INTO e VALUES (2, TIMESTAMP '2024-11-03 06:00:00Z', X'41')",
                "INSERT OVERWRITE e PARTITION (ts = TIMESTAMP '2024-11-03 06:00:00Z', b = 'A') VALUES (2)",
                "ALTER TABLE e DROP PARTITION (ts = '2024-11-03 06:00:00Z')",
                "UPDATE e SET ts = ts + INTERVAL 1 HOUR",
                "INSERT INTO e VALUES (2, NULL, X'FF')")) {
            assertFails(Condition.INVALID_PARTITION_VALUE, () -> me.run(statement));
        }
        assertThat(me.rows("SELECT id, unix_seconds(ts) FROM e")).containsExactly("1 1730610000");
    }

    @Test
    void anEmptiedFileIsAnErrorAndAnEmptyBucketIsNot() throws IOException {
        Files.write(dataFiles().get(0), new byte[0]);
        for (String query : List.of("SELECT count(*) FROM t", "FROM parquet.`" + warehouse.resolve("t") + "`")) {
            assertFails(Condition.FAILED_READ_FILE, () -> me.rows(query)).hasMessageContaining("day=mon/part-");
        }
        me.run("CREATE TABLE o STORED AS ORC AS SELECT 1 AS x");
        write("o/000001_0", "");
        assertThat(me.rows("FROM o")).containsExactly("1");
    }

    @Test
    void aLinkToAMissingFileIsAnError() throws IOException {
        Files.createSymbolicLink(warehouse.resolve("t/day=mon/000000_0"), warehouse.resolve("unmounted/000000_0"));

        assertFails(Condition.IO_ERROR, () -> me.rows("FROM t")).hasMessageContaining("000000_0 is a link to nothing");
        me.run("DROP TABLE t");
        assertThat(warehouse.resolve("t")).doesNotExist();
    }

    @Test
    void aMissingDirectoryIsAWarning() throws IOException {
        Files.delete(dataFiles().get(0));
        Files.delete(warehouse.resolve("t/day=mon"));

        assertThat(me.rows("FROM t")).containsExactly("2 tue");
        assertThat(me.warnings()).singleElement().asString().contains("LOCATION_MISSING", "day=mon");
    }

    @Test
    void aMissingPartitionIndexIsAnErrorUntilItIsRepaired() throws IOException {
        Path index = TestSession.find(warehouse, "node.json").get(0);
        Files.delete(index);
        Files.delete(index.getParent());

        assertFails(Condition.DAMAGED_WAREHOUSE, () -> me.rows("FROM t")).hasMessageContaining("MSCK REPAIR");
        assertFails(Condition.DAMAGED_WAREHOUSE, () -> me.run("INSERT INTO t VALUES (3, 'wed')"));
        me.run("MSCK REPAIR TABLE t");
        assertThat(table()).isEqualTo(INITIAL);
    }

    @Test
    void aFileWhoseNameIsNotUtf8IsAnError() throws IOException {
        Path named = Path.of(java.net.URI.create(warehouse.resolve("t/day=mon").toUri() + "caf%E9.parquet"));
        Files.copy(dataFiles().get(0), named);

        for (String statement : List.of("FROM t", "FROM parquet.`" + warehouse.resolve("t") + "`")) {
            assertFails(Condition.IO_ERROR, () -> me.rows(statement)).hasMessageContaining("caf%E9.parquet");
        }
        assertFails(Condition.IO_ERROR, () -> me.run("INSERT OVERWRITE t VALUES (3, 'mon')"));
    }

    @Test
    void aStreamsDirectoryHoldsWhatItsLogListsAndIsNotWritten() throws IOException {
        write("s/p=1/compacted.csv", "1\n");
        Path later = write("s/p=1/later.csv", "2\n");
        write("s/p=1/failed.csv", "2\n");
        write("s/p=2/failed.csv", "3\n");
        String entry = "v1\n{\"path\":\"hdfs://old/place/p=1/%s.csv\",\"size\":2,\"isDir\":false,\"action\":\"add\"}";
        write("s/_spark_metadata/8", entry.formatted("superseded"));
        write("s/_spark_metadata/9.compact", entry.formatted("compacted"));
        write("s/_spark_metadata/10", entry.formatted("later"));
        me.run("CREATE TABLE s (id INT, p INT) USING csv PARTITIONED BY (p) LOCATION 's'", "REPAIR TABLE s");
        List<String> queries = List.of(
                "SELECT id FROM s",
                "SELECT _c0 FROM csv.`" + warehouse.resolve("s") + "`",
                "SELECT _c0 FROM csv.`" + warehouse.resolve("s/p=1") + "`");

        queries.forEach(query -> assertThat(me.rows(query)).containsExactly("1", "2"));
        for (String statement : List.of(
                "INSERT INTO s VALUES (4, 1)", "DELETE FROM s", "INSERT OVERWRITE s VALUES (4, 1)", "OPTIMIZE s")) {
            assertFails(Condition.OPERATION_NOT_ALLOWED, () -> me.run(statement))
                    .hasMessageContaining("stream");
        }
        Files.delete(later);
        queries.forEach(query ->
                assertFails(Condition.FAILED_READ_FILE, () -> me.rows(query)).hasMessageContaining("later.csv"));
    }

    private void createUnion() {
        me.run("CREATE TABLE u (id INT) PARTITIONED BY (d STRING) STORED AS TEXTFILE");
        write("u/d=x/HIVE_UNION_SUBDIR_1/000000_0", "1\n");
        write("u/d=x/HIVE_UNION_SUBDIR_2/000000_0", "2\n");
        write("u/d=x/HIVE_UNION_SUBDIR_2/1/000000_0", "3\n");
        write("u/d=y/000000_0", "4\n");
        me.run("MSCK REPAIR TABLE u");
    }
}
