package dev.skep.engine.expression;

import static dev.skep.connector.DataType.INT;
import static dev.skep.connector.DataType.STRING;
import static dev.skep.connector.DataType.TINYINT;
import static dev.skep.engine.expression.Trees.call;
import static dev.skep.engine.expression.Trees.cast;
import static dev.skep.engine.expression.Trees.column;
import static dev.skep.engine.expression.Trees.evaluate;
import static dev.skep.engine.expression.Trees.literal;
import static dev.skep.engine.expression.Trees.values;
import static dev.skep.engine.expression.Trees.vector;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skep.engine.expression.Expression.ColumnRef;
import dev.skep.engine.vector.Batch;
import dev.skep.engine.vector.DictionaryVector;
import dev.skep.engine.vector.FlatVector;
import dev.skep.engine.vector.LongVector;
import dev.skep.engine.vector.Vector;
import java.util.List;
import org.junit.jupiter.api.Test;

class EvaluatorTest {
    private static final ColumnRef NUMBER = column(0, INT);
    private static final ColumnRef TEXT = column(0, STRING);

    @Test
    void branchesSeeOnlyUndecidedRows() {
        Vector numbers = vector(INT, 0, 5, null, 20);
        Expression quotient = call("div", 10, NUMBER);
        assertThat(evaluate(new Expression.Case(List.of(call("=", NUMBER, 0), literal(-1L), quotient)), numbers))
                .containsExactly(-1L, 2L, null, 0L);
        assertThat(evaluate(new Expression.And(List.of(call("!=", NUMBER, 0), call(">", quotient, 1))), numbers))
                .containsExactly(false, true, null, false);
        assertThat(evaluate(new Expression.Or(List.of(call("=", NUMBER, 0), call(">", quotient, 1))), numbers))
                .containsExactly(true, true, null, false);
        assertThat(evaluate(new Expression.Coalesce(List.of(NUMBER, literal(7), cast("bad", INT))), numbers))
                .containsExactly(0, 5, 7, 20);
    }

    @Test
    void aLaterTermDecidesARowThatWasNull() {
        assertThat(evaluate(new Expression.And(List.of(call(">", NUMBER, 0), literal(false))), vector(INT, null, 1)))
                .containsExactly(false, false);
    }

    @Test
    void theSlotOfANullNeverRaises() {
        Vector numbers =
                new LongVector(INT, 3, new long[] {Integer.MAX_VALUE, 0, 2}, new boolean[] {true, true, false});
        assertThat(evaluate(call("+", NUMBER, 1), numbers)).containsExactly(null, null, 3);
        assertThat(evaluate(call("%", 7, NUMBER), numbers)).containsExactly(null, null, 1);
        assertThat(evaluate(cast(NUMBER, TINYINT), numbers)).containsExactly(null, null, (byte) 2);
    }

    @Test
    void inIsNullWhenNothingMatchesButANullMight() {
        Vector numbers = vector(INT, 1, 2, null);
        assertThat(evaluate(new Expression.In(List.of(NUMBER, literal(1), literal(3))), numbers))
                .containsExactly(true, false, null);
        assertThat(evaluate(new Expression.In(List.of(NUMBER, literal(1), cast(null, INT))), numbers))
                .containsExactly(true, null, null);
        assertThat(evaluate(
                        new Expression.In(List.of(NUMBER, column(1, INT), literal(1))),
                        numbers,
                        vector(INT, null, null, 1)))
                .containsExactly(true, null, null);
    }

    @Test
    void aDictionaryIsComputedOnceAndItsResultsLast() {
        FlatVector entries = vector(STRING, "a", "b");
        Evaluator upper = Evaluator.compile(call("upper", TEXT), List.of(TEXT));
        Vector first = upper.evaluate(new Batch(
                List.of(new DictionaryVector(entries, 2, new int[] {1, 0}, new boolean[] {false, true})), 2));
        Vector second = upper.evaluate(new Batch(List.of(new DictionaryVector(entries, 1, new int[] {0}, null)), 1));
        upper.evaluate(new Batch(List.of(vector(STRING, "x", "y")), 2));
        assertThat(second.base()).isSameAs(first.base());
        assertThat(values(first)).containsExactly("B", null);
        assertThat(values(second)).containsExactly("A");
    }

    @Test
    void aDictionaryEntryRaisesOnlyIfARowUsesIt() {
        FlatVector entries = vector(STRING, "1", "bad");
        assertThat(evaluate(cast(TEXT, INT), new DictionaryVector(entries, 2, new int[2], null)))
                .containsExactly(1, 1);
        assertThatThrownBy(() -> evaluate(cast(TEXT, INT), new DictionaryVector(entries, 2, new int[] {0, 1}, null)))
                .hasMessageContaining("'bad'");
    }

    @Test
    void aFunctionOfNullSeesTheNullsOfADictionary() {
        Vector texts = new DictionaryVector(vector(STRING, "a"), 2, new int[2], new boolean[] {true, false});
        assertThat(evaluate(call("isnull", TEXT), texts)).containsExactly(true, false);
        assertThat(evaluate(call("<=>", TEXT, "a"), texts)).containsExactly(false, true);
    }

    @Test
    void aRandomFunctionDiffersBetweenRows() {
        assertThat(evaluate(call("rand", 1), vector(INT, 1, 1, 1))).doesNotHaveDuplicates();
    }

    @Test
    void printsForExplain() {
        Expression condition = new Expression.Or(
                List.of(call("<", NUMBER, 2L), new Expression.In(List.of(literal("a"), literal("b")))));
        assertThat(ExpressionPrinter.print(condition)).isEqualTo("((cast(c0#0 as bigint) < 2) OR 'a' IN ('b'))");
    }
}
