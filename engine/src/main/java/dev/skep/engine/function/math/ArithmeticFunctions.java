package dev.skep.engine.function.math;

import static dev.skep.connector.DataType.BIGINT;
import static dev.skep.connector.DataType.DOUBLE;
import static dev.skep.connector.DataType.FLOAT;
import static dev.skep.connector.DataType.INT;

import dev.skep.connector.DataType;
import dev.skep.connector.DataType.DecimalType;
import dev.skep.connector.DataType.IntervalType;
import dev.skep.connector.DataType.Kind;
import dev.skep.engine.function.BoundScalar;
import dev.skep.engine.function.Coercion;
import dev.skep.engine.function.Family;
import dev.skep.engine.function.Invocation;
import dev.skep.engine.function.Kernels;
import dev.skep.engine.function.datetime.CalendarIntervals;
import dev.skep.engine.function.datetime.DateTimeArithmetic;
import dev.skep.engine.function.value.Int128;
import dev.skep.engine.function.value.Integers;
import dev.skep.engine.function.value.ValueText;
import dev.skep.engine.vector.Layout;

/** Arithmetic and bitwise operators. */
public final class ArithmeticFunctions {
    public static final Family<BoundScalar> FAMILY = new Family<BoundScalar>("arithmetic")
            .define(
                    "+ - * / % mod pmod div",
                    "a, b",
                    "Arithmetic that fails on overflow and on division by zero. `pmod` is the positive remainder, and `div` the whole quotient.",
                    ArithmeticFunctions::binary)
            .define(
                    "try_add try_subtract try_multiply try_divide try_mod",
                    "a, b",
                    "Arithmetic that gives NULL on overflow and on division by zero.",
                    ArithmeticFunctions::attempt)
            .define(
                    "negative positive abs",
                    "expr",
                    "A number or interval negated, unchanged, or without its sign.",
                    ArithmeticFunctions::sign)
            .define(
                    "& | ^",
                    "a, b",
                    "The bitwise AND, OR or exclusive OR of two integers.",
                    ArithmeticFunctions::bitwise)
            .define("~", "expr", "An integer with its bits inverted.", ArithmeticFunctions::bitwise);

    private ArithmeticFunctions() {}

    private static BoundScalar binary(Invocation call) {
        Arithmetic operator = switch (call.name()) {
            case "+" -> Arithmetic.ADD;
            case "-" -> Arithmetic.SUBTRACT;
            case "*" -> Arithmetic.MULTIPLY;
            case "/" -> Arithmetic.DIVIDE;
            case "pmod" -> Arithmetic.POSITIVE_REMAINDER;
            case "div" -> Arithmetic.QUOTIENT;
            default -> Arithmetic.REMAINDER;
        };
        if (DateTimeArithmetic.isTemporal(call.type(0)) || DateTimeArithmetic.isTemporal(call.type(1))) {
            return DateTimeArithmetic.bind(call, operator);
        }
        DecimalArithmetic.narrowLiterals(call);
        DataType common = operandType(call);
        if (common.kind() == Kind.DECIMAL) {
            return DecimalArithmetic.bind(
                    call, operator, decimalOperand(call, 0, common), decimalOperand(call, 1, common));
        }
        if (operator == Arithmetic.QUOTIENT && (common.kind().isIntegral() || common.kind() == Kind.VOID)) {
            return call.takes(BIGINT).returns(BIGINT, () -> new LongArithmetic(operator, BIGINT));
        }
        if (operator == Arithmetic.QUOTIENT || !(common.kind().isNumeric() || common.kind() == Kind.VOID)) {
            throw call.mismatch(
                    "BINARY_OP_WRONG_TYPE", "the operator does not take the type " + ValueText.quoted(common));
        }
        if (common.kind().isIntegral() && operator != Arithmetic.DIVIDE) {
            return call.takes(common).returns(common, () -> new LongArithmetic(operator, common));
        }
        DataType type = common.kind() == Kind.FLOAT && operator != Arithmetic.DIVIDE ? FLOAT : DOUBLE;
        return call.takes(type).returns(type, () -> new DoubleArithmetic(operator, type));
    }

    private static BoundScalar attempt(Invocation call) {
        return call.attempt(
                switch (call.name()) {
                    case "try_add" -> "+";
                    case "try_subtract" -> "-";
                    case "try_multiply" -> "*";
                    case "try_divide" -> "/";
                    default -> "%";
                });
    }

    private static DataType operandType(Invocation call) {
        return Coercion.commonType(call.types())
                .orElseThrow(() -> call.mismatch("BINARY_OP_DIFF_TYPES", "the operands have incompatible types"));
    }

    private static DecimalType decimalOperand(Invocation call, int index, DataType common) {
        return Coercion.asDecimal(call.kind(index) == Kind.VOID ? common : call.type(index));
    }

    private static BoundScalar sign(Invocation call) {
        if (call.kind(0) == Kind.CALENDAR_INTERVAL && !call.name().equals("abs")) {
            return CalendarIntervals.sign(call);
        }
        DataType type = call.type(0) instanceof IntervalType ? call.type(0) : call.number(0);
        boolean negates = call.name().equals("negative");
        if (call.name().equals("positive")) {
            return call.returns(type, Kernels::identity);
        }
        if (type.kind().isFloating()) {
            return call.returns(type, () -> Kernels.mapDoubles(type, value -> negates ? -value : Math.abs(value)));
        }
        if (Layout.of(type) == Layout.WIDE_DECIMAL) {
            return call.returns(type, () -> {
                Int128 number = new Int128();
                return Kernels.perRow(type, (row, out) -> {
                    number.load(row.base(0), row.slot(0));
                    (negates || number.high() < 0 ? number.negate() : number).appendTo(out);
                });
            });
        }
        long least = Long.MIN_VALUE >> Integers.spareBits(type);
        return call.returns(
                type,
                () -> Kernels.mapLongs(type, value -> {
                    if (value == least) {
                        throw Arithmetic.SUBTRACT.overflow(0, value, type);
                    }
                    return negates ? -value : Math.abs(value);
                }));
    }

    private static BoundScalar bitwise(Invocation call) {
        DataType common = operandType(call);
        DataType type = common.kind() == Kind.VOID ? INT : common;
        if (!type.kind().isIntegral()) {
            throw call.mismatch("BINARY_OP_WRONG_TYPE", "the operator takes only integers");
        }
        return call.takes(type).returns(type, () -> switch (call.name()) {
            case "&" -> Kernels.zipLongs(type, (a, b) -> a & b);
            case "|" -> Kernels.zipLongs(type, (a, b) -> a | b);
            case "^" -> Kernels.zipLongs(type, (a, b) -> a ^ b);
            default -> Kernels.mapLongs(type, value -> ~value);
        });
    }
}
