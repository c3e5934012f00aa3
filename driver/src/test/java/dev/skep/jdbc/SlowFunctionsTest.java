package dev.skep.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Each of these statements would take hours over one batch. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class SlowFunctionsTest {
    private static final String TEXT = "repeat('a', 60) || id";
    private static final String REGEX = "'^(.*a){20}$'";
    private static final List<String> STATEMENTS = List.of(
            "SELECT count(*) FROM range(9) WHERE " + TEXT + " RLIKE " + REGEX,
            "SELECT repeat('a', 60) || 'b' RLIKE " + REGEX,
            "SELECT " + TEXT + " RLIKE repeat('.*a', 20) || '$' FROM range(9)",
            "SELECT " + TEXT + " RLIKE repeat('a?', 60) || repeat('a', 60) || 'b' FROM range(9)",
            "SELECT regexp_replace(" + TEXT + ", " + REGEX + ", '') FROM range(9)",
            "SELECT split(" + TEXT + ", " + REGEX + ") FROM range(9) ORDER BY 1",
            "SELECT str_to_map(" + TEXT + ", ',', " + REGEX + ") FROM range(9)",
            "CREATE TABLE t AS SELECT regexp_extract(" + TEXT + ", " + REGEX + ") s FROM range(9)",
            "SELECT levenshtein(repeat('a', 1000000) || id, repeat('b', 1000000)) FROM range(2)",
            "SELECT jaro_winkler_similarity(repeat('a', 2000000) || id, repeat('b', 2000000)) FROM range(2)",
            "SELECT repeat('a', 4000000) || id LIKE '%' || repeat('a_', 500000) || 'b' FROM range(2)",
            "SELECT instr(repeat('a', 9000000) || id, repeat('a', 3000000) || 'ba') FROM range(2)",
            "SELECT sha2(repeat('a', 9000000), int(id * 0) + 512) FROM range(4000) WHERE id + rand() >= 0 ORDER BY 1",
            "SELECT aggregate(sequence(1, 300000), id, (a, x) -> aggregate(sequence(x, 300000), a, (b, y) -> b + 1)) FROM range(1)",
            "SELECT count(*) FROM range(2000000) a JOIN range(2000000) b ON a.id * b.id < 0");

    @TempDir
    Path directory;

    @Test
    void aTimeoutStopsThem() throws Exception {
        ExecutorService threads = Executors.newCachedThreadPool();
        List<Future<String>> states = STATEMENTS.stream()
                .map(sql -> threads.submit(() -> {
                    try (Connection connection = open()) {
                        Statement statement = connection.createStatement();
                        statement.setQueryTimeout(1);
                        return failureOf(statement, sql);
                    }
                }))
                .toList();
        threads.shutdown();
        for (Future<String> state : states) {
            assertThat(state.get()).contains("QUERY_TIMEOUT");
        }
    }

    @Test
    void aCancelStopsOne() throws Exception {
        ExecutorService thread = Executors.newSingleThreadExecutor();
        try (Connection connection = open()) {
            Statement statement = connection.createStatement();
            Future<String> state = thread.submit(() -> failureOf(statement, STATEMENTS.get(0)));
            while (!state.isDone()) {
                Thread.sleep(300);
                statement.cancel();
            }
            assertThat(state.get()).contains("OPERATION_CANCELED");
        } finally {
            thread.shutdown();
        }
    }

    @Test
    void patternsOfNamesDoNotBacktrack() throws SQLException {
        try (Connection connection = open()) {
            Statement statement = connection.createStatement();
            statement.execute("CREATE TABLE " + "a".repeat(100) + " (n INT)");
            assertThat(statement
                            .executeQuery("SHOW TABLES LIKE '" + "*a".repeat(30) + "b'")
                            .next())
                    .isFalse();
            assertThat(statement
                            .executeQuery("SHOW TABLES LIKE 'b|" + "*a.".repeat(30) + "'")
                            .next())
                    .isTrue();
            assertThat(connection
                            .getMetaData()
                            .getTables(null, null, "%a".repeat(30) + "b", null)
                            .next())
                    .isFalse();
            assertThat(connection
                            .getMetaData()
                            .getTables(null, null, "%a_".repeat(30), null)
                            .next())
                    .isTrue();
        }
    }

    private static String failureOf(Statement statement, String sql) {
        return assertThrows(
                        SQLException.class,
                        () -> {
                            if (statement.execute(sql)) {
                                boolean unused = statement.getResultSet().next();
                            }
                        },
                        sql)
                .getMessage();
    }

    private Connection open() throws SQLException {
        return DriverManager.getConnection("jdbc:skep:" + directory + ";sync=false");
    }
}
