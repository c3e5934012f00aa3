package dev.skep.engine.function.math;

import static dev.skep.connector.DataType.DOUBLE;

import dev.skep.connector.DataType.IntervalType;
import dev.skep.engine.function.BoundScalar;
import dev.skep.engine.function.Family;
import dev.skep.engine.function.Invocation;
import dev.skep.engine.function.Kernels;
import dev.skep.engine.vector.DoubleBuilder;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;

/** Powers, logarithms and trigonometry, on doubles. */
public final class ElementaryFunctions {
    /** Past this, squaring a number overflows. */
    private static final double HUGE = Math.sqrt(Double.MAX_VALUE);

    public static final Family<BoundScalar> FAMILY = new Family<BoundScalar>("math")
            .define("sqrt cbrt", "expr", "The square or cube root.", ElementaryFunctions::ofOne)
            .define("exp expm1", "expr", "e to a power; `expm1` is that less 1.", ElementaryFunctions::ofOne)
            .define("sign signum", "expr", "-1.0, 0.0 or 1.0.", ElementaryFunctions::ofOne)
            .define(
                    "rint",
                    "expr",
                    "The nearest whole double, halves to the even neighbour.",
                    ElementaryFunctions::ofOne)
            .define(
                    "sin cos tan cot sec csc",
                    "angle",
                    "That trigonometric function of an angle in radians.",
                    ElementaryFunctions::ofOne)
            .define(
                    "asin acos atan",
                    "expr",
                    "That inverse trigonometric function, in radians.",
                    ElementaryFunctions::ofOne)
            .define(
                    "sinh cosh tanh asinh acosh atanh",
                    "expr",
                    "That hyperbolic function, or its inverse.",
                    ElementaryFunctions::ofOne)
            .define(
                    "degrees radians",
                    "angle",
                    "An angle converted to that unit from the other.",
                    ElementaryFunctions::ofOne)
            .define(
                    "ln log2 log10",
                    "expr",
                    "The logarithm to the base e, 2 or 10; NULL unless the number is positive.",
                    call -> logarithm(call, 0))
            .define("log1p", "expr", "The natural logarithm of a number plus 1.", call -> logarithm(call, -1))
            .define(
                    "log",
                    "[base, ]expr",
                    "The logarithm, by default to the base e.",
                    call -> call.count() == 1
                            ? call.delegate("ln", 0)
                            : call.takes(DOUBLE)
                                    .returnsValue(
                                            DOUBLE,
                                            row -> row.getDouble(0) <= 0 || row.getDouble(1) <= 0
                                                    ? null
                                                    : StrictMath.log(row.getDouble(1))
                                                            / StrictMath.log(row.getDouble(0))))
            .define("pow power", "base, exponent", "A number to a power.", call -> ofTwo(call, StrictMath::pow))
            .define(
                    "atan2",
                    "y, x",
                    "The angle from the x axis to a point, in radians.",
                    call -> ofTwo(call, (y, x) -> Math.atan2(y + 0.0, x + 0.0)))
            .define("hypot", "x, y", "The distance from the origin to a point.", call -> ofTwo(call, Math::hypot))
            .define(
                    "pi",
                    "",
                    "The ratio of a circle's circumference to its diameter.",
                    call -> call.returnsConstant(DOUBLE, Math.PI))
            .define("e", "", "The base of natural logarithms.", call -> call.returnsConstant(DOUBLE, Math.E));

    private ElementaryFunctions() {}

    private static DoubleUnaryOperator operator(String name) {
        return switch (name) {
            case "sqrt" -> Math::sqrt;
            case "cbrt" -> Math::cbrt;
            case "exp" -> StrictMath::exp;
            case "expm1" -> StrictMath::expm1;
            case "rint" -> Math::rint;
            case "sin" -> Math::sin;
            case "cos" -> Math::cos;
            case "tan" -> Math::tan;
            case "cot" -> x -> 1 / Math.tan(x);
            case "sec" -> x -> 1 / Math.cos(x);
            case "csc" -> x -> 1 / Math.sin(x);
            case "asin" -> Math::asin;
            case "acos" -> Math::acos;
            case "atan" -> Math::atan;
            case "sinh" -> Math::sinh;
            case "cosh" -> Math::cosh;
            case "tanh" -> Math::tanh;
            case "asinh" -> x -> Math.copySign(inverseHyperbolic(Math.abs(x), 1), x);
            case "acosh" -> x -> x < 1 ? Double.NaN : inverseHyperbolic(x, -1);
            case "atanh" -> x -> 0.5 * (StrictMath.log1p(x) - StrictMath.log1p(-x));
            case "degrees" -> Math::toDegrees;
            case "radians" -> Math::toRadians;
            case "ln" -> StrictMath::log;
            case "log2" -> x -> StrictMath.log(x) / StrictMath.log(2);
            case "log10" -> StrictMath::log10;
            case "log1p" -> StrictMath::log1p;
            default -> Math::signum;
        };
    }

    private static double inverseHyperbolic(double x, int offset) {
        return x >= HUGE ? StrictMath.log(2) + StrictMath.log(x) : StrictMath.log(x + Math.sqrt(x * x + offset));
    }

    private static BoundScalar ofOne(Invocation call) {
        DoubleUnaryOperator operator = operator(call.name());
        if (call.name().startsWith("sign") && call.type(0) instanceof IntervalType) {
            return call.returnsDouble(DOUBLE, row -> Long.signum(row.getLong(0)));
        }
        return call.takes(DOUBLE).returns(DOUBLE, () -> Kernels.mapDoubles(DOUBLE, operator));
    }

    private static BoundScalar ofTwo(Invocation call, DoubleBinaryOperator operator) {
        return call.takes(DOUBLE)
                .returnsDouble(DOUBLE, row -> operator.applyAsDouble(row.getDouble(0), row.getDouble(1)));
    }

    private static BoundScalar logarithm(Invocation call, double asymptote) {
        DoubleUnaryOperator operator = operator(call.name());
        return call.takes(DOUBLE).writes(DOUBLE, (row, out) -> {
            if (row.getDouble(0) <= asymptote) {
                out.appendNull();
            } else {
                ((DoubleBuilder) out).appendDouble(operator.applyAsDouble(row.getDouble(0)));
            }
        });
    }
}
