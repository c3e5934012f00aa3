package dev.skep.engine.function;

import static dev.skep.connector.DataType.BIGINT;
import static dev.skep.connector.DataType.DOUBLE;
import static dev.skep.connector.DataType.FLOAT;
import static dev.skep.connector.DataType.INT;
import static dev.skep.connector.DataType.STRING;
import static dev.skep.engine.expression.Trees.assertFails;
import static dev.skep.engine.expression.Trees.call;
import static dev.skep.engine.expression.Trees.cast;
import static dev.skep.engine.expression.Trees.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skep.connector.DataType;
import dev.skep.connector.DataType.DecimalType;
import dev.skep.engine.expression.Evaluator;
import dev.skep.engine.expression.Expression;
import dev.skep.engine.expression.Expression.Literal;
import dev.skep.engine.expression.ExpressionPrinter;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Arithmetic and numeric casts give what BigDecimal gives. */
class NumberPropertiesTest {
    private final Random random = new Random(20);

    @ParameterizedTest
    @ValueSource(strings = {"+", "-", "*", "/", "%"})
    void decimalArithmeticIsExactThenRounded(String operator) {
        for (int i = 0; i < 4000; i++) {
            Literal left = decimal();
            Literal right = decimal();
            BigDecimal a = (BigDecimal) left.value();
            BigDecimal b = (BigDecimal) right.value();
            Expression result = call(operator, left, right);
            if (b.signum() == 0 && "/%".contains(operator)) {
                assertThatThrownBy(() -> text(result)).hasMessageContaining("BY_ZERO");
                continue;
            }
            assertRounded(
                    result,
                    switch (operator) {
                        case "+" -> a.add(b);
                        case "-" -> a.subtract(b);
                        case "*" -> a.multiply(b);
                        case "/" -> a.divide(b, 100, RoundingMode.DOWN);
                        default -> a.remainder(b);
                    });
        }
    }

    @Test
    void decimalsCastAndCompare() {
        for (int i = 0; i < 5000; i++) {
            Literal number = decimal();
            BigDecimal value = (BigDecimal) number.value();
            assertRounded(cast(number, decimalType()), value);
            assertRounded(cast(value.toPlainString(), decimalType()), value);
            assertThat(text(cast(number, STRING))).isEqualTo(value.toPlainString());
            assertThat(Evaluator.constant(cast(number, DOUBLE)).getDouble(0))
                    .isEqualTo(Double.parseDouble(value.toString()));
            assertThat(Evaluator.constant(cast(value.toPlainString(), DOUBLE)).getDouble(0))
                    .isEqualTo(Double.parseDouble(value.toString()));
            assertThat(Evaluator.constant(cast(value.toPlainString(), FLOAT)).getObject(0))
                    .isEqualTo(Float.parseFloat(value.toString()));
            BigInteger whole = value.toBigInteger();
            assertThat(text(cast(number, INT, EvalMode.TRY)))
                    .isEqualTo(whole.bitLength() < 32 ? whole.toString() : null);
            assertThat(text(cast(whole.toString(), BIGINT, EvalMode.TRY)))
                    .isEqualTo(whole.bitLength() < 64 ? whole.toString() : null);
            Literal other = decimal((DecimalType) number.type());
            assertThat(text(call("<", number, other)))
                    .isEqualTo(String.valueOf(value.compareTo((BigDecimal) other.value()) < 0));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"+", "-", "*"})
    void integersOverflowJustPastTheirRange(String operator) {
        for (int i = 0; i < 3000; i++) {
            int bits = random.nextBoolean() ? 32 : 64;
            DataType type = bits == 32 ? INT : BIGINT;
            BigInteger a = integer(bits);
            BigInteger b = integer(bits);
            BigInteger exact = operator.equals("+") ? a.add(b) : operator.equals("-") ? a.subtract(b) : a.multiply(b);
            Expression result = call(operator, cast(a.longValue(), type), cast(b.longValue(), type));
            if (exact.bitLength() < bits) {
                assertThat(text(result)).isEqualTo(exact.toString());
            } else {
                assertFails(result, "ARITHMETIC_OVERFLOW");
            }
        }
    }

    private static void assertRounded(Expression result, BigDecimal exact) {
        DecimalType type = (DecimalType) result.type();
        BigDecimal expected = exact.setScale(type.scale(), RoundingMode.HALF_UP);
        if (expected.precision() > type.precision()) {
            assertFails(result, "NUMERIC_VALUE_OUT_OF_RANGE");
        } else {
            assertThat(Evaluator.constant(result).getObject(0))
                    .as(() -> ExpressionPrinter.print(result))
                    .isEqualTo(expected);
        }
    }

    private BigInteger integer(int bits) {
        return BigInteger.valueOf(random.nextLong() >> (64 - bits + (random.nextBoolean() ? 0 : random.nextInt(bits))));
    }

    private DecimalType decimalType() {
        int precision = 1 + random.nextInt(38);
        return new DecimalType(precision, random.nextInt(precision + 1));
    }

    private Literal decimal() {
        return decimal(decimalType());
    }

    private Literal decimal(DecimalType type) {
        BigInteger limit =
                BigInteger.TEN.pow(random.nextBoolean() ? type.precision() : 1 + random.nextInt(type.precision()));
        BigInteger digits =
                random.nextInt(8) == 0 ? limit.subtract(BigInteger.ONE) : new BigInteger(130, random).mod(limit);
        return new Literal(type, new BigDecimal(random.nextBoolean() ? digits : digits.negate(), type.scale()));
    }
}
