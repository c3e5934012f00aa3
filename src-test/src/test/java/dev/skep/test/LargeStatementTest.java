package dev.skep.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Statements as large as tools generate work, and far larger ones are refused without exhausting the stack. */
class LargeStatementTest {
    @TempDir
    private Path directory;

    private Warehouse skep;

    @BeforeEach
    void createTable() throws SQLException {
        skep = new Warehouse(directory);
        skep.run("CREATE TABLE t AS SELECT id FROM range(5000)");
    }

    @AfterEach
    void close() throws SQLException {
        skep.close();
    }

    @Test
    void anInListOfAHundredThousand() throws SQLException {
        assertThat(count("t WHERE id IN (" + repeat(100_000, i -> "" + 2 * i, ", ") + ")"))
                .isEqualTo(2500);
        assertThat(count("t a JOIN t b USING (id) WHERE a.id IN (" + repeat(100_000, i -> "" + 2 * i, ", ") + ")"))
                .isEqualTo(2500);
    }

    @Test
    void aThousandBranches() throws SQLException {
        assertThat(count("(" + repeat(1000, i -> "SELECT id FROM t WHERE id = " + i, " UNION ALL ") + ")"))
                .isEqualTo(1000);
    }

    @Test
    void twoThousandOrTerms() throws SQLException {
        assertThat(count("t WHERE " + repeat(2000, i -> "id = " + 2 * i, " OR ")))
                .isEqualTo(2000);
        assertThat(count("t a, t b WHERE " + repeat(2000, i -> "a.id = b.id AND b.id = " + 2 * i, " OR ")))
                .isEqualTo(2000);
    }

    @Test
    void twoThousandColumns() throws SQLException {
        skep.run("CREATE TABLE wide PARTITIONED BY (p) AS SELECT id % 3 AS p, "
                + repeat(2000, i -> "id + " + i + " AS c" + i, ", ") + " FROM t WHERE id < 300");
        skep.run("INSERT INTO wide SELECT * FROM wide");

        assertThat(skep.run("SELECT * FROM wide ORDER BY c0 DESC LIMIT 1").get(0))
                .hasSize(2001)
                .startsWith("299")
                .endsWith("2298", "2");
        assertThat(count("wide")).isEqualTo(600);
    }

    @Test
    void sixtyJoins() throws SQLException {
        assertThat(count("t t0 "
                        + repeat(60, i -> "JOIN t t" + (i + 1) + " ON t" + (i + 1) + ".id = t" + i + ".id + 1", " ")))
                .isEqualTo(4940);
    }

    @Test
    void absurdNestingIsRefused() {
        List<String> statements = List.of(
                "SELECT " + "(".repeat(50_000) + "1" + ")".repeat(50_000),
                "SELECT " + "NOT ".repeat(50_000) + "true",
                "SELECT * FROM " + "(SELECT * FROM ".repeat(5000) + "t" + ")".repeat(5000),
                "SELECT 1 FROM t t0 " + repeat(20_000, i -> "LEFT JOIN t ON true", " "),
                "WITH c0 AS (SELECT id FROM t), "
                        + repeat(5000, i -> "c" + (i + 1) + " AS (SELECT id + 1 AS id FROM c" + i + ")", ", ")
                        + " SELECT * FROM c5000");
        for (String sql : statements) {
            assertThatThrownBy(() -> skep.run(sql))
                    .hasMessageStartingWith("[STATEMENT_TOO_COMPLEX]")
                    .hasMessageNotContaining("stack");
        }
    }

    private int count(String from) throws SQLException {
        return Integer.parseInt(skep.run("SELECT count(*) FROM " + from).get(0).get(0));
    }

    private static String repeat(int times, IntFunction<String> part, String separator) {
        return IntStream.range(0, times).mapToObj(part).collect(Collectors.joining(separator));
    }
}
