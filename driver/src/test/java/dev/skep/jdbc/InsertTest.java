package dev.skep.jdbc;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Files;
import java.sql.PreparedStatement;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;

class InsertTest extends JdbcCase {
    @Test
    void overwriteReplacesOnlyTheNamedPartition() throws SQLException {
        assertEquals(3, update("INSERT INTO t VALUES (1, 'a'), (2, 'b'), (3, NULL)"));
        assertEquals(1, update("INSERT OVERWRITE t PARTITION (p = 'a') VALUES (4)"));
        assertEquals(List.of("2", "3", "4"), column("SELECT n FROM t ORDER BY n"));
        assertEquals(List.of("p=__HIVE_DEFAULT_PARTITION__", "p=a", "p=b"), column("SHOW PARTITIONS t"));
    }

    @Test
    void batchIsOneWrite() throws Exception {
        try (PreparedStatement insert = connection.prepareStatement("INSERT INTO t VALUES (?, 'a')")) {
            for (int n = 0; n < 100; n++) {
                insert.setObject(1, n == 0 ? null : n);
                insert.addBatch();
            }
            assertEquals(100, insert.executeBatch().length);
        }
        assertEquals(List.of("4950"), column("SELECT sum(n) FROM t"));
        assertEquals(1, paths(".parquet").size());
    }

    @Test
    void failedInsertLeavesNothing() throws Exception {
        update("INSERT INTO t VALUES (1, 'a')");
        SQLException error = assertThrows(
                SQLDataException.class,
                () -> update("INSERT OVERWRITE t SELECT id + 2147400000, 'a' FROM range(100000)"));
        assertEquals("22003", error.getSQLState());
        assertEquals(List.of("1"), column("SELECT n FROM t"));
        assertEquals(List.of(), paths(".hive-staging"));
    }

    @Test
    void partitionValueStaysInsideItsTable() throws Exception {
        update("INSERT INTO t VALUES (1, '../../x')");
        assertTrue(paths(".parquet").get(0).getParent().endsWith("t/p=..%2F..%2Fx"));
        assertEquals(List.of("../../x"), column("SELECT p FROM t"));
    }

    @Test
    void onlyExplainAnalyzeWrites() throws SQLException {
        column("EXPLAIN INSERT INTO t VALUES (1, 'a')");
        column("EXPLAIN ANALYZE INSERT INTO t VALUES (2, 'a')");
        assertEquals(List.of("2"), column("SELECT n FROM t"));
    }

    @Test
    void prunedPartitionIsNeverOpened() throws Exception {
        update("INSERT INTO t VALUES (1, 'a')");
        Files.writeString(paths(".parquet").get(0), "this is not a Parquet file");
        update("INSERT INTO t VALUES (2, 'b')");
        assertEquals(List.of("2"), column("SELECT n FROM t WHERE p = 'b'"));
        assertThrows(SQLException.class, () -> column("SELECT n FROM t"));
    }

    @Test
    void warehouseCanBeMoved() throws Exception {
        update("INSERT INTO t VALUES (1, 'a')");
        connection.close();
        Files.move(root.resolve("warehouse"), root.resolve("moved"));
        open("moved");
        assertEquals(List.of("1"), column("SELECT n FROM t"));
    }

    @Test
    void truncateNeedsOnlyAFullyNamedPartitionToExist() throws SQLException {
        update("CREATE TABLE u (n INT, p STRING, q INT) USING parquet PARTITIONED BY (p, q)");
        update("INSERT INTO u VALUES (1, 'a', 1)");
        update("TRUNCATE TABLE u PARTITION (p = 'b')");
        SQLException error =
                assertThrows(SQLException.class, () -> update("TRUNCATE TABLE u PARTITION (p = 'b', q = 1)"));
        assertEquals("428FT", error.getSQLState());
        assertEquals(List.of("1"), column("SELECT n FROM u"));
    }
}
