package dev.skep.engine.function;

import static dev.skep.connector.DataType.BINARY;
import static dev.skep.connector.DataType.TIMESTAMP;
import static dev.skep.connector.DataType.TIMESTAMP_NTZ;
import static dev.skep.engine.expression.Trees.assertFails;
import static dev.skep.engine.expression.Trees.call;
import static dev.skep.engine.expression.Trees.cast;
import static dev.skep.engine.expression.Trees.interval;
import static dev.skep.engine.expression.Trees.text;
import static dev.skep.engine.expression.Trees.values;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skep.connector.DataType.DecimalType;
import dev.skep.engine.error.SkepException;
import dev.skep.engine.expression.Evaluator;
import dev.skep.engine.expression.Expression;
import dev.skep.engine.expression.ExpressionPrinter;
import dev.skep.engine.function.builtin.BuiltInFunctions;
import dev.skep.engine.vector.FlatVector;
import dev.skep.engine.vector.Vector;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class FunctionsTest {
    private static final LocalDate LEAP_DAY = LocalDate.of(2024, 2, 29);

    @Test
    void strings() {
        check("n=1.5", "concat", "n=", new BigDecimal("1.5"));
        check("a-b-c", "concat_ws", "-", null, "a", call("array", "b", null, "c"));
        check("ŻÓŁĆ", "upper", "żółć");
        check("京都", "substr", "東京都庁", -3, 2);
        check("a", "substr", "abc", -5, 3);
        check("", "right", "abc", -1);
        check("abc", "right", "abc", 9);
        check("a", "trim", "xé", "éxaxé");
        check("é-éab", "lpad", "ab", 5, "é-");
        check("a", "rpad", "ab", 1);
        check("a--a", "replace", "aéa", "é", "--");
        check("3", "instr", "żółć", "ł");
        check("[a, b, ]", "split", "a,b,", ",");
        check("[a, bc]", "split", "abc", "", 2);
        check("FFFFFFFFFFFFFFFF", "hex", -1);
        check("0ABC", "hex", call("unhex", "abc"));
    }

    @Test
    void likeAgreesWithRegularExpressions() {
        Random random = new Random(22);
        for (int i = 0; i < 5000; i++) {
            String text = word(random, "abé");
            String pattern = word(random, "aé%%_");
            check(String.valueOf(text.matches(pattern.replace("%", ".*").replace('_', '.'))), "like", text, pattern);
        }
        check("true", "ilike", "A%", "a!%", "!");
        assertFails(call("like", "a", "\\a"), "INVALID_FORMAT");
        assertFails(call("rlike", "a", "("), "INVALID_PARAMETER_VALUE.PATTERN");
    }

    @Test
    void numbers() {
        check("2", "pmod", -7, 3);
        check("-2.6", "round", new BigDecimal("-2.55"), 1);
        check("-3", "floor", new BigDecimal("-2.01"));
        check("130", "round", 125, -1);
        check("NaN", "greatest", 1.0, null, Double.NaN);
        check("true", "=", -0.0, 0.0);
        check("decimal(14,6)", "typeof", call("/", cast(1, new DecimalType(10, 2)), 3));
        assertFails(call("abs", Integer.MIN_VALUE), "ARITHMETIC_OVERFLOW");
        assertFails(call("div", Long.MIN_VALUE, -1), "ARITHMETIC_OVERFLOW");
        assertFails(call("/", 1.0, 0), "DIVIDE_BY_ZERO");
    }

    @Test
    void dates() {
        check("2025-02-28", "+", LEAP_DAY, interval("1 year"));
        check("2024-02-28 23:00:00", "-", LEAP_DAY, interval("1 hour"));
        check("INTERVAL '59' DAY", "-", LEAP_DAY, "2024-01-01");
        check("INTERVAL '0 01:30:00' DAY TO SECOND", "*", 1.5, interval("1 hour"));
        check("2024-01-01", "trunc", LEAP_DAY, "QUARTER");
        check("Thu 29 Feb '24", "date_format", LEAP_DAY, "E d MMM ''yy");
        check("2024-02-29 13:00:00.5", "to_timestamp", "29/02/2024 13.5", "dd/MM/yyyy HH.SSS");
        check("2024-02-29", "current_date");
        assertFails(call("to_date", "2023-02-29", "yyyy-MM-dd"), "CANNOT_PARSE_TIMESTAMP");
        assertFails(call("date_format", LEAP_DAY, "YYYY"), "INVALID_DATETIME_PATTERN");
        assertFails(call("make_date", 2023, 2, 29), "DATETIME_FIELD_OUT_OF_BOUNDS");
    }

    @Test
    void collections() {
        check("{1, {a -> [1, null]}}", "struct", 1, call("map", "a", call("array", 1, null)));
        check("3", "element_at", call("sequence", 5, 3), -1);
        check("[2024-02-29, 2024-03-29]", "sequence", LEAP_DAY, LEAP_DAY.plusDays(40), interval("1 month"));
        check("[2, 1, null]", "sort_array", call("array", 1, null, 2), false);
        check(null, "array_contains", call("array", 1, null), 2);
        check(null, "subscript", call("map", 1, 2), 3);
        check("true", "<", call("array", 1, null), call("array", 1, 0));
        assertFails(call("subscript", call("array", 1), 1), "INVALID_ARRAY_INDEX");
        assertFails(call("map", 1, 2, 1, 3), "DUPLICATED_MAP_KEY");
    }

    @Test
    void timestampSecondsTakesTextAndNull() {
        check("1969-12-31 16:01:30", "timestamp_seconds", "90");
        assertThat(text(call("timestamp_seconds", (Object) null))).isNull();
    }

    @Test
    void badCallsSayWhatIsWrong() {

        assertThatThrownBy(() -> call("substr", "a"))
                .hasMessageContainingAll("WRONG_NUM_ARGS", "substr(str, pos[, len])");
        assertThatThrownBy(() -> call("+", 1, true)).hasMessageContaining("BINARY_OP_DIFF_TYPES");
        assertThatThrownBy(() -> call("year", 1)).hasMessageContaining("UNEXPECTED_INPUT_TYPE");
        assertThat(BuiltInFunctions.CATALOG.docs())
                .extracting(FunctionDoc::name)
                .doesNotHaveDuplicates();
    }

    /** No mix of arguments gets an internal error, or a result of another type than was promised. */
    @Test
    void everyFunctionRefusesOrServesAnyArguments() {
        List<Object> samples = Arrays.asList(
                null,
                0,
                -1,
                3L,
                (byte) 2,
                1.5,
                Double.NaN,
                "",
                "2",
                "é,",
                true,
                LEAP_DAY,
                new BigDecimal("-12.50"),
                new BigDecimal("12345678901234567890.5"),
                cast("ab", BINARY),
                cast(LEAP_DAY, TIMESTAMP),
                cast(LEAP_DAY, TIMESTAMP_NTZ),
                interval("1 day"),
                interval("-1 month"),
                call("array", 1, null),
                call("array"),
                call("map", "a", 1),
                call("struct", 1));
        Random random = new Random(23);
        int served = 0;
        for (FunctionDoc doc : BuiltInFunctions.CATALOG.docs()) {
            for (int i = 0;
                    i < 600 && BuiltInFunctions.CATALOG.find(doc.name()) instanceof FunctionDefinition.Scalar;
                    i++) {
                Object[] operands = random.ints(random.nextInt(5), 0, samples.size())
                        .mapToObj(samples::get)
                        .toArray();
                if (doc.accepts(operands.length) && serves(doc.name(), operands)) {
                    served++;
                }
            }
        }
        assertThat(served).isGreaterThan(3000);
    }

    private static boolean serves(String name, Object[] operands) {
        try {
            Expression call = call(name, operands);
            FlatVector result = Evaluator.constant(call);
            assertThat(result.type()).as(() -> ExpressionPrinter.print(call)).isEqualTo(call.type());
            assertThat(Vector.of(call.type(), values(result)).size()).isEqualTo(1);
            return true;
        } catch (SkepException refusal) {
            return false;
        } catch (RuntimeException e) {
            throw new AssertionError(name + Arrays.toString(operands), e);
        }
    }

    private static void check(String expected, String name, Object... operands) {
        Expression call = call(name, operands);
        assertThat(text(call)).as(() -> ExpressionPrinter.print(call)).isEqualTo(expected);
    }

    private static String word(Random random, String letters) {
        return random.ints(random.nextInt(6), 0, letters.length())
                .mapToObj(i -> letters.substring(i, i + 1))
                .collect(Collectors.joining());
    }
}
