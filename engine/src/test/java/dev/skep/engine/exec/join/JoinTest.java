package dev.skep.engine.exec.join;

import static dev.skep.connector.DataType.BIGINT;
import static dev.skep.connector.DataType.BOOLEAN;
import static dev.skep.connector.DataType.INT;
import static dev.skep.connector.DataType.STRING;
import static dev.skep.engine.expression.Trees.call;
import static dev.skep.engine.expression.Trees.column;
import static dev.skep.engine.expression.Trees.literal;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skep.engine.exec.PlanCase;
import dev.skep.engine.expression.Expression;
import dev.skep.engine.expression.Expression.ColumnRef;
import dev.skep.engine.expression.Expressions;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.plan.Plan.JoinType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Every join gives what two nested loops give, on either build side, in memory or spilled. */
class JoinTest extends PlanCase {
    private static final List<ColumnRef> LEFT =
            List.of(column(0, INT), column(1, BIGINT), column(2, STRING), column(3, INT));
    private static final List<ColumnRef> RIGHT =
            List.of(column(4, INT), column(5, BIGINT), column(6, STRING), column(7, INT));
    private static final ColumnRef MARK = column(8, BOOLEAN);

    /** Compares the same column of both sides. */
    private record Term(String operator, int column) {
        Expression expression() {
            return call(operator, LEFT.get(column), RIGHT.get(column));
        }

        Boolean test(List<Object> left, List<Object> right) {
            Object a = left.get(column);
            Object b = right.get(column);
            if (operator.equals("<=>")) {
                return Objects.equals(a, b);
            }
            if (a == null || b == null) {
                return null;
            }
            return operator.equals("=") ? a.equals(b) : (Integer) a < (Integer) b;
        }
    }

    private static final Term DENSE = new Term("=", 0);
    private static final Term SPARSE = new Term("=", 1);
    private static final Term TEXT = new Term("=", 2);
    private static final Term LESS = new Term("<", 3);
    private static final List<List<Term>> CONDITIONS = List.of(
            List.of(DENSE),
            List.of(SPARSE, LESS),
            List.of(DENSE, SPARSE),
            List.of(TEXT),
            List.of(new Term("<=>", 0), new Term("=", 3)),
            List.of(new Term("<=>", 2), DENSE),
            List.of(LESS),
            List.of());

    @ParameterizedTest
    @EnumSource(JoinType.class)
    void agreesWithNestedLoops(JoinType type) {
        List<List<Term>> tests = type == JoinType.MARK
                ? List.of(List.of(), List.of(SPARSE), List.of(TEXT, DENSE), List.of(DENSE, LESS))
                : List.of(List.of());
        for (List<Term> condition : CONDITIONS) {
            for (List<Term> test : tests) {
                check(type, condition, test, rows(120, 30), rows(90, 30));
                check(type, condition, test, rows(40, 400), rows(3, 400));
            }
        }
        check(type, List.of(DENSE), List.of(), rows(10, 5), List.of());
        check(type, List.of(DENSE), List.of(), List.of(), rows(10, 5));
        check(type, List.of(), List.of(), rows(10, 5), rows(1, 5));
    }

    @ParameterizedTest
    @EnumSource(JoinType.class)
    void aHugeKeyIsHeldInBlocks(JoinType type) {
        List<Term> test = type == JoinType.MARK ? List.of(TEXT) : List.of();
        check(type, List.of(DENSE, LESS), test, rows(10_000, 1), rows(3, 2));
        check(type, List.of(DENSE, LESS), test, rows(3, 2), rows(10_000, 1));
    }

    @Test
    void aProjectionPicksAmongTheColumns() {
        List<List<Object>> rows =
                List.of(List.of(1, 2L, "a", 3), List.of(2, Long.MIN_VALUE, "b", 4), List.of(3, Long.MAX_VALUE, "c", 5));
        Plan join = new Plan.Join(table(LEFT, rows), table(RIGHT, rows), JoinType.INNER, SPARSE.expression());
        Plan project = new Plan.Project(
                join, List.of(RIGHT.get(2), call("+", LEFT.get(3), 1)), List.of(RIGHT.get(2), column(9, INT)));
        assertThat(run(project, AMPLE)).containsExactly(List.of("a", 4), List.of("b", 5), List.of("c", 6));
    }

    private void check(
            JoinType type, List<Term> condition, List<Term> test, List<List<Object>> left, List<List<Object>> right) {
        List<List<Object>> expected = nestedLoops(type, condition, test, left, right);
        for (boolean buildLeft : List.of(false, true)) {
            for (long budget : List.of(AMPLE, TINY)) {
                Plan join = new Plan.Join(
                        table(LEFT, left),
                        table(RIGHT, right),
                        type,
                        allOf(condition),
                        type == JoinType.MARK ? new Plan.Mark(MARK, allOf(test)) : null,
                        buildLeft);
                if (expected == null) {
                    assertThatThrownBy(() -> run(join, budget)).hasMessageContaining("SCALAR_SUBQUERY_TOO_MANY_ROWS");
                } else {
                    assertThat(counted(run(join, budget)))
                            .as("%s, test %s, build left %s, budget %d", condition, test, buildLeft, budget)
                            .isEqualTo(counted(expected));
                }
            }
        }
    }

    /** Null if the join must fail. */
    private static List<List<Object>> nestedLoops(
            JoinType type, List<Term> condition, List<Term> test, List<List<Object>> left, List<List<Object>> right) {
        List<List<Object>> out = new ArrayList<>();
        List<Object> nulls = Collections.nCopies(LEFT.size(), null);
        for (List<Object> row : left) {
            List<List<Object>> matches =
                    right.stream().filter(other -> holds(condition, row, other)).toList();
            if (type == JoinType.SINGLE && matches.size() > 1) {
                return null;
            } else if (type == JoinType.MARK) {
                List<Boolean> truths =
                        matches.stream().map(other -> truth(test, row, other)).toList();
                Boolean otherwise = truths.contains(null) ? null : Boolean.FALSE;
                out.add(joined(row, Collections.singletonList(truths.contains(true) ? Boolean.TRUE : otherwise)));
            } else if (type.outputsRight()) {
                matches.forEach(other -> out.add(joined(row, other)));
                if (matches.isEmpty() && type != JoinType.INNER && type != JoinType.RIGHT) {
                    out.add(joined(row, nulls));
                }
            } else if (matches.isEmpty() == (type == JoinType.ANTI)) {
                out.add(row);
            }
        }
        if (type == JoinType.RIGHT || type == JoinType.FULL) {
            right.stream()
                    .filter(other -> left.stream().noneMatch(row -> holds(condition, row, other)))
                    .forEach(other -> out.add(joined(nulls, other)));
        }
        return out;
    }

    private static boolean holds(List<Term> terms, List<Object> left, List<Object> right) {
        return Objects.equals(truth(terms, left, right), true);
    }

    private static Boolean truth(List<Term> terms, List<Object> left, List<Object> right) {
        List<Boolean> truths =
                terms.stream().map(term -> term.test(left, right)).toList();
        Boolean otherwise = truths.contains(null) ? null : Boolean.TRUE;
        return truths.contains(false) ? Boolean.FALSE : otherwise;
    }

    private static Expression allOf(List<Term> terms) {
        return terms.isEmpty()
                ? literal(true)
                : Expressions.allOf(terms.stream().map(Term::expression).toList());
    }

    private static List<Object> joined(List<Object> left, List<Object> right) {
        return Stream.concat(left.stream(), right.stream()).toList();
    }

    private List<List<Object>> rows(int count, int keys) {
        return Stream.<List<Object>>generate(() -> Arrays.asList(
                        sometimesNull(random.nextInt(keys) - 3),
                        sometimesNull(random.nextInt(keys) * 1_000_000_007L),
                        sometimesNull("word" + random.nextInt(keys)),
                        sometimesNull(random.nextInt(5))))
                .limit(count)
                .toList();
    }
}
