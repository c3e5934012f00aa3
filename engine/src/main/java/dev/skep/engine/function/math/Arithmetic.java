package dev.skep.engine.function.math;

import dev.skep.connector.DataType;
import dev.skep.engine.error.Condition;
import dev.skep.engine.error.SkepException;
import dev.skep.engine.function.value.ValueText;

/** The binary operators on numbers. */
public enum Arithmetic {
    ADD("+"),
    SUBTRACT("-"),
    MULTIPLY("*"),
    DIVIDE("/"),
    REMAINDER("%"),
    POSITIVE_REMAINDER("pmod"),
    QUOTIENT("div");

    private final String symbol;

    Arithmetic(String symbol) {
        this.symbol = symbol;
    }

    public boolean divides() {
        return compareTo(DIVIDE) >= 0;
    }

    public SkepException byZero() {
        return this == REMAINDER || this == POSITIVE_REMAINDER
                ? Condition.REMAINDER_BY_ZERO.error(
                        "Remainder by zero. Test the divisor first, or use nullif(divisor, 0).")
                : Condition.DIVIDE_BY_ZERO.error(
                        "Division by zero. Test the divisor first, or use nullif(divisor, 0).");
    }

    public SkepException overflow(Object left, Object right, DataType type) {
        Condition condition = switch (type.kind()) {
            case TINYINT, SMALLINT -> Condition.BINARY_ARITHMETIC_OVERFLOW;
            case DECIMAL -> Condition.NUMERIC_VALUE_OUT_OF_RANGE;
            case YEAR_MONTH_INTERVAL, DAY_TIME_INTERVAL -> Condition.INTERVAL_ARITHMETIC_OVERFLOW;
            default -> Condition.ARITHMETIC_OVERFLOW;
        };
        return condition.error("The result of " + left + " " + symbol + " " + right + " overflows the type "
                + ValueText.quoted(type) + ".");
    }
}
