package dev.skep.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.sql.BatchUpdateException;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StatementTest extends JdbcCase {
    @Test
    void aQueryRunsOnlyAsFarAsItIsFetched() throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet endless = statement.executeQuery("SELECT id FROM range(1000000000000000)")) {
            assertThat(endless.next()).isTrue();
            assertThat(endless.getLong(1)).isZero();
        }
    }

    @Test
    void aFailedResultDoesNotPassForAFinishedOne() throws SQLException {
        ResultSet result = connection.createStatement().executeQuery("SELECT 1 DIV id FROM range(2)");

        assertThatThrownBy(result::next).hasMessageStartingWith("[DIVIDE_BY_ZERO]");
        assertThatThrownBy(result::next).hasMessageStartingWith("[DIVIDE_BY_ZERO]");
    }

    @Test
    void theWrongKindOfStatementIsNotRun() throws SQLException {
        assertThatThrownBy(() -> column("INSERT INTO t VALUES (1, 'a')")).hasMessageContaining("was not run");
        assertThat(column("SELECT n FROM t")).isEmpty();
        assertThat(update("SET hive.exec.dynamic.partition=true")).isZero();
    }

    @Test
    void parametersOfEachTypeComeBackAsTheyWentIn() throws SQLException {
        update(
                "CREATE TABLE kinds (a BOOLEAN, b BIGINT, c FLOAT, d DECIMAL(38,2), e STRING, f BINARY, g DATE, h TIMESTAMP, i TIMESTAMP_NTZ)");
        List<Object> values = List.of(
                true,
                Long.MIN_VALUE,
                0.1f,
                new BigDecimal("-123456789012345678901234567890.25"),
                "it's ? é",
                new byte[] {0, -1},
                LocalDate.of(1500, 2, 28),
                Timestamp.valueOf("2024-07-01 23:59:58.123456"),
                LocalDateTime.of(2024, 3, 31, 2, 30));
        try (PreparedStatement insert =
                connection.prepareStatement("INSERT INTO kinds VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)")) {
            for (int i = 0; i < values.size(); i++) {
                insert.setObject(i + 1, values.get(i));
            }
            insert.addBatch();
            assertThat(insert.executeUpdate() + insert.executeBatch()[0]).isEqualTo(2);
        }

        ResultSet result = connection.createStatement().executeQuery("SELECT * FROM kinds");
        for (int row = 0; row < 2; row++) {
            assertThat(result.next()).isTrue();
            for (int i = 0; i < values.size(); i++) {
                assertThat((Object) result.getObject(i + 1, values.get(i).getClass()))
                        .isEqualTo(values.get(i));
            }
        }
    }

    @Test
    void aBatchOfMixedTypesIsOneCommit() throws SQLException {
        assertThat(batch("INSERT INTO t VALUES (?, 'a')", null, 1, 2L, "3", new BigDecimal("4.5"), 5, null))
                .containsOnly(1)
                .hasSize(7);

        assertThat(column("SELECT n FROM t")).containsExactlyInAnyOrder(null, null, "1", "2", "3", "4", "5");
        assertThat(column("DESCRIBE HISTORY t")).containsExactly("2", "1");
    }

    @Test
    void soIsABatchOfOtherStatements() throws Exception {
        assertThat(batch("INSERT INTO t SELECT id, 'a' FROM range(?)", 2, 0, 3)).containsExactly(2, 0, 3);

        assertThat(column("DESCRIBE HISTORY t")).containsExactly("2", "1");
        assertThat(paths(".parquet")).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"INSERT INTO t VALUES (?, 'a')", "INSERT INTO t SELECT int(?), 'a'"})
    void aBatchThatFailsWritesNothing(String sql) throws SQLException {
        assertThatThrownBy(() -> batch(sql, "1", "two", "3"))
                .isInstanceOfSatisfying(BatchUpdateException.class, error -> {
                    assertThat(error.getSQLState()).isEqualTo("22018");
                    assertThat(error.getUpdateCounts()).isEmpty();
                });
        assertThat(column("SELECT n FROM t")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "INSERT INTO t VALUES (1, 'a'))| 42601 | line 1, column 30",
                "SELECT m FROM t | 42703 | `n`",
                "SELECT * FROM tt | 42P01 | `t`",
                "SELECT uper(p) FROM t | 42883 | `upper`",
                "CREATE TABLE u (n INT) USING parket | 42K02 | `parquet`",
                "INSERT INTO t VALUES (3000000000, 'a') | 22003 | 3000000000",
                "INSERT INTO t VALUES (3000000000, 'a') | 22003 | `n`",
                "CREATE TABLE `../u` (n INT) | 42602 | not a valid name",
                "CREATE DATABASE `..` | 42602 | not a valid name",
                "DROP TABLE `..`.`..` | 42P01 | cannot be found",
                "DROP DATABASE `..` CASCADE | 42704 | cannot be found",
                "CREATE TABLE u (n INT) LOCATION '.skep/tables' | 42K05 | own state",
                "DROP VIEW t | 42809 | is a table"
            })
    void badInputIsNamed(String sql, String state, String words) {
        assertThatThrownBy(() -> connection.createStatement().execute(sql))
                .hasMessageContaining(words)
                .isInstanceOfSatisfying(
                        SQLException.class,
                        error -> assertThat(error.getSQLState()).isEqualTo(state));
    }

    @Test
    void explainAnalyzeShowsEachStep() throws SQLException {
        assertThat(column("EXPLAIN ANALYZE INSERT INTO t VALUES (1, 'a'), (2, 'b')")
                        .get(0))
                .containsSubsequence(
                        "Physical Plan",
                        "parse",
                        "analyse",
                        "optimise",
                        "physical plan",
                        "task commit",
                        "job commit",
                        "move",
                        "catalog update")
                .containsPattern("staging directory .*/t/\\.hive-staging_hive_.*/-ext-10000")
                .containsPattern("task 0, attempt 0: 2 rows, 2 files, \\d+ bytes");
    }

    private int[] batch(String sql, Object... values) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (Object value : values) {
                statement.setObject(1, value);
                statement.addBatch();
            }
            return statement.executeBatch();
        }
    }
}
