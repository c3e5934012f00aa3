package dev.skep.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Every way to write a bucketed table leaves each row in its bucket's file, in order. */
class BucketsTest {
    private static final String CREATE =
            "CREATE TABLE %s (id BIGINT, s STRING, p INT) USING %s PARTITIONED BY (p) CLUSTERED BY (id) SORTED BY (s) INTO 4 BUCKETS";
    private static final String ROWS =
            "SELECT id, if(id % 97 = 0, NULL, md5(string(id))) AS s, int(id % 3) AS p FROM range(3000)";

    private Warehouse skep;

    @BeforeEach
    void createTable(@TempDir Path directory) throws SQLException {
        skep = new Warehouse(directory);
        skep.run(CREATE.formatted("t", "parquet"));
    }

    @AfterEach
    void close() throws SQLException {
        skep.close();
    }

    private void assertLayout(String table, int rowCount, int fileCount) throws SQLException {
        List<List<String>> rows = skep.run("SELECT input_file_name(), pmod(hash(id), 4), s FROM " + table);
        Map<String, List<List<String>>> files = rows.stream().collect(Collectors.groupingBy(row -> row.get(0)));
        assertThat(rows.size()).isEqualTo(rowCount);
        assertThat(files.keySet()).hasSize(fileCount);
        files.forEach((name, inFile) -> {
            assertThat(inFile.stream().map(row -> row.get(1)).distinct())
                    .singleElement()
                    .satisfies(bucket -> assertThat(name).contains("_0000" + bucket + ".c0"));
            assertThat(inFile.stream().map(row -> row.get(2)).toList())
                    .isSortedAccordingTo(Comparator.nullsFirst(Comparator.<String>naturalOrder()));
        });
    }

    @Test
    void dynamicAndStaticPartitions() throws SQLException {
        skep.run("SET skep.maxPartitions = 3");
        skep.run("INSERT INTO t " + ROWS);
        assertLayout("t", 3000, 12);
        skep.run("INSERT OVERWRITE t PARTITION (p = 0) SELECT id, s FROM (" + ROWS + ")");
        assertLayout("t", 5000, 12);
        assertThatThrownBy(() -> skep.run("INSERT INTO t SELECT id, 'x', id FROM range(4)"))
                .hasMessageContaining("TOO_MANY_PARTITIONS");
    }

    @Test
    void ctasMultiInsertAndHints() throws SQLException {
        skep.run("CREATE TABLE u USING orc CLUSTERED BY (ID) SORTED BY (S) INTO 4 BUCKETS AS " + ROWS);
        assertLayout("u", 3000, 4);
        skep.run("FROM (" + ROWS + ") INSERT INTO t SELECT * INSERT OVERWRITE u SELECT * WHERE id < 100");
        assertLayout("t", 3000, 12);
        assertLayout("u", 100, 4);
        skep.run("INSERT OVERWRITE u SELECT /*+ REPARTITION(2, p) */ * FROM (" + ROWS + ") WHERE p = 0");
        assertLayout("u", 1000, 4);
        skep.run("INSERT OVERWRITE u WITH (maxRecordsPerFile = 500) " + ROWS);
        assertLayout("u", 3000, 8);
        skep.run("INSERT OVERWRITE u " + ROWS + " WHERE false");
        assertThat(skep.directory.resolve("u")).isDirectoryNotContaining("glob:**.orc");
    }

    @Test
    void theBatchesOfATransactionShareFiles() throws SQLException {
        skep.connection.setAutoCommit(false);
        try (PreparedStatement insert = skep.connection.prepareStatement("INSERT INTO t VALUES (?, ?, 1)")) {
            for (int id = 1; id <= 200; id++) {
                insert.setLong(1, id);
                insert.setString(2, "s" + (1000 - id));
                insert.addBatch();
                if (id % 50 == 0) {
                    insert.executeBatch();
                }
            }
        }
        skep.connection.commit();
        assertLayout("t", 200, 4);
    }

    @Test
    void changedRowsMoveToTheirBuckets() throws SQLException {
        skep.run("INSERT INTO t " + ROWS);
        skep.run("UPDATE t SET id = id + 1, s = reverse(s) WHERE id % 5 = 0");
        skep.run("DELETE FROM t WHERE id < 10");
        skep.run(
                "MERGE INTO t USING range(5000, 5100) r ON t.id = r.id WHEN NOT MATCHED THEN INSERT VALUES (r.id, 'new', 1)");
        skep.run("OPTIMIZE t");
        assertLayout("t", 3090, 12);
    }

    @Test
    void bucketsLargerThanMemoryAreSortedOnDisk() throws SQLException {
        try (Database small = new Database(DriverManager.getConnection(
                "jdbc:skep:" + skep.directory.resolve("small") + ";memory=16m;threads=2"))) {
            small.run(
                    "CREATE TABLE big USING parquet CLUSTERED BY (id) SORTED BY (s) INTO 4 BUCKETS AS SELECT id, repeat(md5(string(id)), 8) AS s FROM range(100000)");
        }
        assertLayout("parquet.`" + skep.directory.resolve("small/big") + "`", 100_000, 4);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "CLUSTERED BY (id) INTO 100001 BUCKETS|INVALID_BUCKET_COUNT",
                "CLUSTERED BY (id, ID) INTO 2 BUCKETS|COLUMN_ALREADY_EXISTS",
                "CLUSTERED BY (id) SORTED BY (nope) INTO 2 BUCKETS|COLUMN_NOT_DEFINED_IN_TABLE",
                "CLUSTERED BY (m) INTO 2 BUCKETS|map<int,int>",
                "PARTITIONED BY (id) CLUSTERED BY (id) INTO 2 BUCKETS|is a partition column"
            })
    void refusesBadClauses(String clause, String message) {
        assertThatThrownBy(() -> skep.run("CREATE TABLE bad (id INT, m MAP<INT, INT>) " + clause))
                .hasMessageContaining(message);
    }

    @Test
    void varcharAndBinaryKeysGoToHivesBuckets() throws SQLException {
        for (String type : List.of("VARCHAR(9)", "CHAR(5)", "BINARY")) {
            skep.run("CREATE TABLE h (k " + type + ") CLUSTERED BY (k) INTO 8 BUCKETS STORED AS ORC");
            skep.run("INSERT INTO h SELECT CAST(k AS " + type + ") FROM VALUES ('a'), ('bc'), ('def') AS v(k)");
            assertThat(skep.run("SELECT regexp_extract(input_file_name(), '/0000(.)_0_', 1) FROM h ORDER BY k"))
                    .hasToString("[[0], [2], [4]]");
            skep.run("DROP TABLE h");
        }
    }

    @Test
    void refusesBucketsThatHivesSecondHashWouldNotFind() throws SQLException {
        skep.run(
                "CREATE TABLE h (id DECIMAL(5,2)) CLUSTERED BY (id) INTO 2 BUCKETS STORED AS ORC TBLPROPERTIES ('bucketing_version' = '2')");
        assertThatThrownBy(() -> skep.run("INSERT INTO h VALUES (1)"))
                .hasMessageContainingAll("bucketing_version", "decimal(5,2)");
        skep.run("ALTER TABLE h UNSET TBLPROPERTIES ('bucketing_version')");
        skep.run("INSERT INTO h VALUES (1)");
        assertThatThrownBy(() -> skep.run("ALTER TABLE h SET TBLPROPERTIES ('bucketing_version' = '2')"))
                .hasMessageContaining("wrong buckets");
    }

    @Test
    void inputFileNameFollowsARowFromItsScan() throws SQLException {
        skep.run("INSERT INTO t VALUES (1, 'a', 0), (2, 'b', 1)");
        assertThat(
                        skep.run(
                                "SELECT id FROM (SELECT id FROM t LIMIT 5) WHERE input_file_name() LIKE 'file:///%/p=0/part-%'"))
                .hasToString("[[1]]");
        assertThat(skep.run("SELECT count(*) FROM t JOIN range(3) USING (id) GROUP BY input_file_name() = ''"))
                .hasToString("[[2]]");
        assertThat(skep.run("SELECT id FROM (SELECT id FROM t UNION ALL SELECT 7) WHERE input_file_name() = ''"))
                .hasToString("[[7]]");
        assertThatThrownBy(() -> skep.run("SELECT input_file_name() FROM t a, t b"))
                .hasMessageContaining("MULTI_SOURCES");
    }
}
