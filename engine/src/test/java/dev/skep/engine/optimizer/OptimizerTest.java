package dev.skep.engine.optimizer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.connector.DataType;
import dev.skep.engine.analysis.SampleCatalog;
import dev.skep.engine.expression.Expression;
import dev.skep.engine.expression.Expression.ColumnRef;
import dev.skep.engine.expression.Expression.Literal;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.plan.PlanPrinter;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OptimizerTest {
    private static Plan optimize(String sql) {
        return Optimizer.optimize(SampleCatalog.ANSI.analyze(sql));
    }

    private static Stream<Plan> nodes(Plan plan) {
        return Stream.concat(Stream.of(plan), plan.inputs().stream().flatMap(OptimizerTest::nodes));
    }

    private static Plan.TableScan scan(String sql) {
        return (Plan.TableScan) nodes(optimize(sql))
                .filter(Plan.TableScan.class::isInstance)
                .findFirst()
                .orElseThrow();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SELECT n + 1 FROM (SELECT a * 2 n FROM t) | Project TableScan
            SELECT n + n FROM (SELECT a * 2 n FROM t) | Project Project TableScan
            SELECT a FROM t WHERE 1 = 1 | Project TableScan
            SELECT a FROM t WHERE a > 1 AND 1 = 0 ORDER BY a | Rows
            SELECT a FROM (SELECT a FROM t WHERE a > 1) WHERE a < 5 | Project Where TableScan
            SELECT a FROM (SELECT a FROM t LIMIT 3) WHERE a < 5 | Project Where Project Limit TableScan
            SELECT count(*) FROM (SELECT a FROM t ORDER BY a) | Project Aggregate TableScan
            SELECT a FROM t UNION ALL SELECT a FROM t LIMIT 1 | Project Limit Union Project Limit TableScan Project Limit TableScan
            """)
    void shapesThePlan(String sql, String shape) {
        assertThat(nodes(optimize(sql)).map(node -> node.getClass().getSimpleName()))
                .containsExactly(shape.split(" ", -1));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SELECT a FROM t WHERE a > 1 + 1 | FoldConstants | UnwrapCasts
            SELECT a FROM t WHERE a > 2L | UnwrapCasts | FactorOr
            SELECT a FROM t WHERE (a = 1 AND b = 'x') OR (a = 1 AND b = 'y') | FactorOr | DropSorts
            SELECT count(*) FROM (SELECT a FROM t ORDER BY a) | DropSorts | FoldConstants
            SELECT a FROM t WHERE false | PropagateEmpty | PushLimits
            SELECT a FROM range(3) t(a) WHERE EXISTS (SELECT 1 FROM range(2) WHERE id = a) | Decorrelate | PropagateEmpty
            """)
    void namesOnlyTheRulesThatChangedThePlan(String sql, String fired, String idle) {
        assertThat(Optimizer.firedRules(SampleCatalog.ANSI.analyze(sql)))
                .contains(fired)
                .doesNotContain(idle);
    }

    @Test
    void tellsTheScanOfItsColumnsAndFilters() {
        Plan.TableScan scan = scan("SELECT k FROM (SELECT a k, b, count(c) n FROM t GROUP BY a, b) WHERE k = 2L + 3");
        assertThat(scan.output()).extracting(ColumnRef::name).containsExactly("a", "b");
        assertThat(scan.hints())
                .singleElement()
                .extracting(Expression::children)
                .isEqualTo(List.of(scan.output().get(0), new Literal(DataType.INT, 5)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"a < 2.5", "a < 3000000000", "CAST(a AS TINYINT) = 1Y"})
    void keepsACastWhoseRemovalWouldChangeTheAnswer(String condition) {
        assertThat(scan("SELECT a FROM t WHERE " + condition)
                        .hints()
                        .get(0)
                        .children()
                        .get(0))
                .isInstanceOf(Expression.Cast.class);
    }

    @Test
    void printsATreeAndCutsLongListsShort() {
        String text = PlanPrinter.print(optimize("SELECT a" + ", 1".repeat(30) + " FROM t LIMIT 2"));
        assertThat(text.lines()).hasSize(3).endsWith("  Limit 2", "    Scan t [a#0]");
        assertThat(text).contains("... 6 more]");
    }
}
