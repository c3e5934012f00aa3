package dev.skep.test;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The optimiser's work on joins and subqueries: the plans that it makes, and that they give DuckDB's rows. */
class JoinPlanTest {
    @TempDir
    private static Path directory;

    private static Warehouse skep;
    private static Database duckDb;

    @BeforeAll
    static void createTables() throws SQLException {
        skep = new Warehouse(directory);
        duckDb = Database.duckDb();
        skep.run("CREATE TABLE a AS SELECT id, nullif(id % 5, 4) AS k, id % 3 AS v FROM range(12)");
        skep.run("CREATE TABLE b AS SELECT id, nullif(id % 4, 0) AS k, nullif(id % 7, 6) AS v FROM range(20)");
        skep.run(
                "CREATE TABLE big PARTITIONED BY (day) AS SELECT id, id % 12 AS a_id, id % 20 AS b_id, id % 4 AS day FROM range(5000)");
        for (String table : List.of("a", "b")) {
            duckDb.run("CREATE VIEW " + table + " AS FROM '" + directory.resolve(table) + "/*.parquet'");
        }
    }

    @AfterAll
    static void close() throws SQLException {
        skep.close();
        duckDb.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "(SELECT count(*) + a.v FROM b WHERE b.k = a.k)",
                "(SELECT count(b.v) FROM b WHERE b.k < a.k OR a.k IS NULL)",
                "(SELECT count(*) FROM b WHERE b.k = a.k HAVING count(*) < 5)",
                "(SELECT sum(b.v * a.v) FROM b WHERE b.k = a.k)",
                "(SELECT a.v + 1)",
                "(SELECT a.k FROM b WHERE b.id = a.v)",
                "(SELECT max(n) FROM (SELECT count(*) AS n FROM b WHERE b.k = a.k GROUP BY b.v) g)",
                "(SELECT b.id FROM b WHERE b.k = a.k ORDER BY b.id DESC LIMIT 1 OFFSET 2)",
                "(SELECT count(*) FROM (SELECT v FROM b WHERE b.k = a.k UNION SELECT a.v) u)",
                "(SELECT count(*) FROM (SELECT v FROM b WHERE b.k = a.k EXCEPT SELECT v FROM b WHERE b.id < a.id) u)",
                "(SELECT count(y.id) FROM b x LEFT JOIN (SELECT * FROM b WHERE b.v = a.v) y ON x.k = y.k)",
                "(SELECT count(*) FROM (SELECT * FROM b WHERE b.k = a.k) x FULL JOIN (SELECT * FROM b WHERE b.v = a.v) y ON x.id = y.id)",
                "(SELECT max(r) FROM (SELECT rank() OVER (ORDER BY v NULLS FIRST) AS r FROM b WHERE b.k = a.k) w)",
                "(SELECT count(*) FROM (SELECT v FROM b WHERE b.k = a.k GROUP BY ROLLUP (v)) g WHERE a.k IN (1, 2, 3))",
                "(SELECT count(*) FROM b WHERE b.k = a.k AND b.v > (SELECT avg(c.v) FROM b c WHERE c.k = b.k AND c.id > a.id))",
                "EXISTS (SELECT 1 FROM b WHERE b.k = a.k AND NOT EXISTS (SELECT 1 FROM a c WHERE c.v = b.v AND c.id > a.id))",
                "EXISTS (SELECT count(*) FROM b WHERE b.k = a.k)",
                // As a value, Spark's IN is false where DuckDB's is NULL.
                "coalesce(a.v IN (SELECT b.v FROM b WHERE b.k = a.k AND b.id > 8), false)",
                "coalesce(a.k NOT IN (SELECT max(b.k) FROM b WHERE b.id < a.id GROUP BY b.v), false)"
            })
    void aCorrelatedSubqueryGivesDuckDbsValues(String subquery) throws SQLException {
        String sql = "SELECT id, " + subquery + " FROM a ORDER BY id";

        assertThat(skep.run(sql)).isEqualTo(duckDb.run(sql));
    }

    @Test
    void tablesThatShareNoKeyAreNotJoinedToEachOtherAndTheSmallSideIsBuilt() throws SQLException {
        String plan = plan("SELECT count(*) FROM a, b, big WHERE a.id = a_id AND b.id = b_id AND b.v = 1");

        assertThat(plan.lines().map(String::strip).filter(line -> line.startsWith("Join")))
                .satisfiesExactly(
                        last -> assertThat(last).contains("a_id", "build left"),
                        first -> assertThat(first).contains("b_id", "build left"));
    }

    @Test
    void aFactorOfEveryBranchBecomesTheKeyAndAConstantCrossesIt() throws SQLException {
        String plan =
                plan("SELECT count(*) FROM a, big WHERE a.v = 2 AND (a.v = day AND a.k = 1 OR a.v = day AND b_id = 3)");

        assertThat(plan).containsPattern("Scan default.big .*hints .*day\\S* = 2");
    }

    @Test
    void subqueriesInWhereBecomeSemiAndAntiJoinsAndANeedlessOuterJoinAnInnerOne() throws SQLException {
        assertThat(
                        plan(
                                "SELECT id FROM a WHERE k IN (SELECT k FROM b) AND NOT EXISTS (SELECT 1 FROM b WHERE b.id = a.v)"))
                .contains("Join SEMI", "Join ANTI")
                .doesNotContain("MARK");
        assertThat(plan("SELECT a.id FROM a FULL JOIN b USING (k) WHERE a.v + b.v > 1"))
                .contains("Join INNER");
    }

    private static String plan(String sql) throws SQLException {
        String plans = skep.run("EXPLAIN " + sql).get(0).get(0);
        return plans.substring(plans.indexOf("== Optimized"), plans.indexOf("== Physical"));
    }
}
