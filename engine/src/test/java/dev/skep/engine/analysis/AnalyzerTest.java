package dev.skep.engine.analysis;

import static dev.skep.engine.analysis.SampleCatalog.ANSI;
import static dev.skep.engine.analysis.SampleCatalog.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skep.connector.DataType;
import dev.skep.engine.analysis.context.ResolvedTable;
import dev.skep.engine.catalog.ColumnDefinition;
import dev.skep.engine.config.StoreAssignmentPolicy;
import dev.skep.engine.error.SkepException;
import dev.skep.engine.expression.Expression.ColumnRef;
import dev.skep.engine.expression.Expression.Literal;
import dev.skep.engine.optimizer.Optimizer;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.plan.PlanPrinter;
import dev.skep.engine.sql.Statement;
import dev.skep.engine.sql.parser.SqlParser;
import dev.skep.engine.vector.Batch;
import dev.skep.engine.vector.Vector;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AnalyzerTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '#', textBlock = """
            SELECT id FROM range(5) WHERE id BETWEEN 1 AND 3 ORDER BY -id LIMIT 2 OFFSET 1 | 2; 1
            SELECT id % 2 AS k, sum(id) FROM range(5) GROUP BY k HAVING count(*) > 2 | 0 6
            SELECT id % 2, max(id) FROM range(5) GROUP BY 1 ORDER BY sum(id) | 1 3; 0 4
            SELECT id % 2 + 1 FROM range(5) GROUP BY id % 2 ORDER BY id % 2 DESC | 2; 1
            SELECT id % 2 k, count(*) FILTER (WHERE id > 0) FROM range(5) GROUP BY ALL ORDER BY ALL | 0 2; 1 2
            SELECT sum(id) id FROM range(4) HAVING id > 5 | 6
            SELECT -id AS id FROM range(3) r ORDER BY id | -2; -1; 0
            SELECT -id AS id FROM range(3) r ORDER BY r.id | 0; -1; -2
            SELECT DISTINCT id % 2 FROM range(5) ORDER BY id % 2 DESC | 1; 0
            SELECT 1 a, a + a b, b * b | 1 2 4
            SELECT * EXCEPT (b) FROM VALUES (1, 2), (2.5, 3), (NULL, 4) v(a, b) | 1.0; 2.5; null
            SELECT 1 a UNION SELECT 1L UNION ALL SELECT '2' ORDER BY a DESC | 2; 1
            WITH w(n) AS (SELECT 1), v AS (WITH w AS (SELECT n + 1 m FROM w) TABLE w) SELECT v.m FROM v | 2
            SELECT if(id = 0, 0, 6 div id), nvl(nullif(id, 1), 9), CASE WHEN false THEN 1 / 0 END FROM range(2) | 0 0 null; 6 9 null
            SELECT count(*) FROM (SELECT id FROM range(9) UNION ALL SELECT 1 LIMIT 4) WHERE id IN (1, 2.0) | 2
            SELECT count(*) FROM (SELECT max(id) FROM range(3) WHERE false) | 1
            INSERT INTO p PARTITION (h = '7', day = '2024-02-29') VALUES (1.9, DEFAULT), (2, 'x') | 1 new 2024-02-29 7; 2 x 2024-02-29 7
            INSERT INTO p PARTITION (day = NULL, h) (h, id) SELECT 1, DEFAULT | null new null 1
            INSERT INTO p BY NAME SELECT 3 H, 'abcd  ' note | null abcd null 3
            """)
    void answersAlikeWithAndWithoutTheOptimizer(String sql, String rows) {
        Plan plan = ANSI.analyze(sql);
        Plan optimized = Optimizer.optimize(plan);
        assertThat(run(plan)).isEqualTo(rows);
        assertThat(run(optimized)).isEqualTo(rows);
        assertThat(optimized.output()).isEqualTo(plan.output());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '#', textBlock = """
            SELECT bb FROM t | There is no column `bb` at line 1, column 8. Did you mean one of these? [`b`
            SELECT t.a FROM t u | UNRESOLVED_COLUMN
            SELECT s.z FROM t | FIELD_NOT_FOUND
            SELECT a FROM (SELECT a, b a FROM t) | AMBIGUOUS_REFERENCE
            SELECT a, count(*) FROM t | MISSING_GROUP_BY
            SELECT a FROM t GROUP BY b | MISSING_AGGREGATION
            SELECT a FROM t WHERE sum(a) > 1 | INVALID_WHERE_CONDITION
            SELECT max(sum(a)) FROM t | NESTED_AGGREGATE_FUNCTION
            SELECT DISTINCT a FROM t ORDER BY b | UNRESOLVED_COLUMN
            SELECT a FROM t ORDER BY 2 | ORDER_BY_POS_OUT_OF_RANGE
            SELECT a FROM t LIMIT -1 | IS_NEGATIVE
            SELECT ? | UNBOUND_SQL_PARAMETER
            VALUES (1), ('2') | INCOMPATIBLE_TYPES_IN_INLINE_TABLE
            SELECT a FROM t, t u | AMBIGUOUS_REFERENCE
            INSERT INTO p VALUES (1, DEFAULT) | NOT_ENOUGH_DATA_COLUMNS
            INSERT INTO p (id) SELECT 1, DEFAULT | TOO_MANY_DATA_COLUMNS
            INSERT INTO p (id) VALUES ('1') | CANNOT_SAFELY_CAST
            INSERT INTO p (id, ID) VALUES (1, 2) | COLUMN_ALREADY_EXISTS
            INSERT INTO p BY NAME SELECT 1 other | EXTRA_COLUMNS
            INSERT INTO p PARTITION (id = 1) VALUES (1) | PARTITIONS_NOT_FOUND
            INSERT INTO p PARTITION (day, h = 1) VALUES (1) | INVALID_PARTITION_OPERATION
            INSERT INTO p PARTITION (day = NULL, h = 1.5) VALUES (1, 'a') | CAST_INVALID_INPUT
            INSERT INTO nested BY NAME SELECT 1 s | CANNOT_SAFELY_CAST
            """)
    void refuses(String sql, String message) {
        assertThatThrownBy(() -> ANSI.analyze(sql))
                .isInstanceOf(SkepException.class)
                .hasMessageContaining(message);
    }

    @Test
    void namesColumnsAsSparkDoes() {
        Plan plan = ANSI.analyze("SELECT db.t.A, s.x, t.a + s.y, CAST(a AS STRING), a <> 1.50, b IS NULL, s.* FROM t");
        assertThat(plan.output())
                .extracting(ColumnRef::name)
                .containsExactly("A", "x", "(a + s.y)", "a", "(NOT (a = 1.50))", "(b IS NULL)", "x", "y");
    }

    @Test
    void padsWhatACharColumnIsComparedWith() {
        assertThat(PlanPrinter.print(Optimizer.optimize(ANSI.analyze("SELECT 1 FROM (SELECT c FROM t) WHERE c = 'a'"))))
                .contains("'a  '");
    }

    @Test
    void matchesStructFieldsByNameOnlyUnderByName() {
        String query = " SELECT named_struct('y', 1L, 'X', 2) s";
        assertThat(run(ANSI.analyze("INSERT INTO nested BY NAME" + query))).isEqualTo("[2, 1]");
        assertThat(run(ANSI.analyze("INSERT INTO nested (s)" + query))).isEqualTo("[1, 2]");
    }

    @Test
    void readsOnlyWholeParenthesesAsARowOfValues() {
        assertThat(run(ANSI.analyze("VALUES (1), (2), (3) + 1, (5), (6)"))).isEqualTo("1; 2; 4; 5; 6");
    }

    @Test
    void refusesAnExpressionThatWouldGrowExponentially() {
        assertThatThrownBy(() -> ANSI.analyze("SELECT " + "nullif(".repeat(60) + "a" + ", 1)".repeat(60) + " FROM t"))
                .hasMessageContaining("STATEMENT_TOO_COMPLEX");
    }

    @Test
    void followsTheStoreAssignmentPolicy() {
        assertThat(run(new SampleCatalog(StoreAssignmentPolicy.LEGACY, List.of())
                        .analyze("INSERT INTO p (id, h) VALUES ('1', 'x')")))
                .isEqualTo("1 new null null");
        assertThatThrownBy(() -> new SampleCatalog(StoreAssignmentPolicy.STRICT, List.of())
                        .analyze("INSERT INTO p (id) VALUES (1L)"))
                .hasMessageContaining("CANNOT_SAFELY_CAST");
    }

    @Test
    void fitsParametersOneByOneOrInBatches() {
        String sql = "INSERT INTO p (id, h) VALUES (?, ? + 1), (0, DEFAULT)";
        List<Literal> values = List.of(new Literal(DataType.STRING, "5"), new Literal(DataType.BIGINT, 1L));
        assertThat(run(new SampleCatalog(StoreAssignmentPolicy.ANSI, values).analyze(sql)))
                .isEqualTo("5 new null 2; 0 new null null");

        Statement.Insert insert = (Statement.Insert) SqlParser.parse(sql).statement();
        ResolvedTable table = ANSI.resolve(insert.table(), Map.of());
        Batch batch = new Batch(
                List.of(Vector.of(DataType.STRING, List.of("5", "6")), Vector.of(DataType.BIGINT, List.of(1L, 2L))), 2);
        assertThat(run(Optimizer.optimize(new Analyzer(ANSI)
                                .insertBatch(insert, table, List.of(batch))
                                .rows()))
                        .split("; ", -1))
                .containsExactlyInAnyOrder("5 new null 2", "6 new null 3", "0 new null null", "0 new null null");

        Analyzer describing = Analyzer.describing(ANSI);
        describing.insert(insert, table);
        assertThat(List.of(describing.parameterType(0), describing.parameterType(1)))
                .containsExactly(DataType.INT, DataType.VOID);
    }

    @ParameterizedTest
    @ValueSource(strings = {"'many'", "a + 1", "3000000000", "DATE '2024-01-01'"})
    void refusesABadDefault(String sql) {
        assertThatThrownBy(
                        () -> new Analyzer(ANSI).checkDefault("t", new ColumnDefinition("n", DataType.INT, null, sql)))
                .hasMessageContaining("INVALID_DEFAULT_VALUE");
    }

    @Test
    void runsStatementsThatAreVeryWideOrAsDeepAsAllowed() {
        String numbers = IntStream.range(0, 100_000).mapToObj(Integer::toString).collect(Collectors.joining(","));
        Map.of(
                        "SELECT count(*) FROM range(-5, 5) WHERE id IN (" + numbers + ")", "5",
                        "SELECT count(col1) FROM VALUES " + numbers, "100000",
                        "SELECT count(*) FROM range(5) WHERE id = 0" + " OR id = 1".repeat(2000), "2",
                        "SELECT sum(n) FROM (SELECT 1 n" + " UNION ALL SELECT 1".repeat(999) + ")", "1000",
                        "SELECT id" + " + 1".repeat(SqlParser.MAX_DEPTH - 5) + " FROM range(1)", "395",
                        "SELECT id + 1 id FROM (".repeat(90) + "SELECT 0 id" + ")".repeat(90), "90")
                .forEach((sql, rows) ->
                        assertThat(run(Optimizer.optimize(ANSI.analyze(sql)))).isEqualTo(rows));
    }
}
