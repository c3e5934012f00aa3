package dev.skep.engine.function.math;

import static dev.skep.connector.DataType.DOUBLE;
import static dev.skep.engine.function.FunctionDoc.doc;

import dev.skep.connector.DataType.IntervalType;
import dev.skep.engine.function.BoundScalar;
import dev.skep.engine.function.Family;
import dev.skep.engine.function.Invocation;
import dev.skep.engine.function.Kernels;
import dev.skep.engine.vector.DoubleBuilder;
import java.util.List;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;

/** Powers, logarithms and trigonometry, on doubles. */
public final class ElementaryFunctions {
    /** Past this, squaring a number overflows. */
    private static final double HUGE = Math.sqrt(Double.MAX_VALUE);

    public static final Family FAMILY = new Family("math")
            .scalar(
                    List.of(
                            doc("sqrt", "expr", "The square root.", "sqrt(81)", "9.0")
                                    .shownAs("SQRT"),
                            doc("cbrt", "expr", "The cube root.", "cbrt(125)", "5.0")
                                    .shownAs("CBRT")),
                    ElementaryFunctions::ofOne)
            .scalar(
                    List.of(
                            doc("exp", "expr", "The number e raised to a power.", "round(exp(2), 3)", "7.389")
                                    .shownAs("EXP"),
                            doc(
                                            "expm1",
                                            "expr",
                                            "`exp(expr) - 1`, computed so that it stays precise near 0.",
                                            "expm1(1e-20)",
                                            "1.0E-20")
                                    .shownAs("EXPM1")),
                    ElementaryFunctions::ofOne)
            .scalar(
                    List.of(
                            doc(
                                    "sign",
                                    "expr",
                                    "-1.0 for a negative number, 0.0 for zero and 1.0 for a positive number.",
                                    "sign(-7)",
                                    "-1.0"),
                            doc("signum", "expr", "Another name for `sign`.", "signum(0.2)", "1.0")
                                    .shownAs("SIGNUM")),
                    ElementaryFunctions::ofOne)
            .scalar(
                    doc("rint", "expr", "The nearest whole double, halves to the even neighbour.", "rint(6.5)", "6.0"),
                    ElementaryFunctions::ofOne)
            .scalar(
                    List.of(
                            doc("sin", "angle", "The sine of an angle in radians.", "sin(pi() / 2)", "1.0")
                                    .shownAs("SIN"),
                            doc("cos", "angle", "The cosine of an angle in radians.", "cos(pi())", "-1.0")
                                    .shownAs("COS"),
                            doc("tan", "angle", "The tangent of an angle in radians.", "round(tan(pi() / 4), 3)", "1.0")
                                    .shownAs("TAN"),
                            doc(
                                            "cot",
                                            "angle",
                                            "The cotangent of an angle in radians, `1 / tan(angle)`.",
                                            "round(cot(pi() / 6), 3)",
                                            "1.732")
                                    .shownAs("COT"),
                            doc(
                                            "sec",
                                            "angle",
                                            "The secant of an angle in radians, `1 / cos(angle)`.",
                                            "round(sec(pi() / 3), 3)",
                                            "2.0")
                                    .shownAs("SEC"),
                            doc(
                                            "csc",
                                            "angle",
                                            "The cosecant of an angle in radians, `1 / sin(angle)`.",
                                            "round(csc(pi() / 6), 3)",
                                            "2.0")
                                    .shownAs("CSC")),
                    ElementaryFunctions::ofOne)
            .scalar(
                    List.of(
                            doc(
                                            "asin",
                                            "expr",
                                            "The angle, in radians, that has this sine.",
                                            "degrees(asin(1))",
                                            "90.0")
                                    .shownAs("ASIN"),
                            doc(
                                            "acos",
                                            "expr",
                                            "The angle, in radians, that has this cosine.",
                                            "degrees(acos(-1))",
                                            "180.0")
                                    .shownAs("ACOS"),
                            doc(
                                            "atan",
                                            "expr",
                                            "The angle, in radians, that has this tangent.",
                                            "degrees(atan(1))",
                                            "45.0")
                                    .shownAs("ATAN")),
                    ElementaryFunctions::ofOne)
            .scalar(
                    List.of(
                            doc("sinh", "expr", "The hyperbolic sine.", "round(sinh(1), 3)", "1.175")
                                    .shownAs("SINH"),
                            doc("cosh", "expr", "The hyperbolic cosine.", "round(cosh(1), 3)", "1.543")
                                    .shownAs("COSH"),
                            doc("tanh", "expr", "The hyperbolic tangent.", "round(tanh(1), 3)", "0.762")
                                    .shownAs("TANH"),
                            doc("asinh", "expr", "The inverse of `sinh`.", "round(asinh(1), 3)", "0.881")
                                    .shownAs("ASINH"),
                            doc("acosh", "expr", "The inverse of `cosh`.", "round(acosh(2), 3)", "1.317")
                                    .shownAs("ACOSH"),
                            doc("atanh", "expr", "The inverse of `tanh`.", "round(atanh(0.5), 3)", "0.549")
                                    .shownAs("ATANH")),
                    ElementaryFunctions::ofOne)
            .scalar(
                    List.of(
                            doc(
                                            "degrees",
                                            "angle",
                                            "An angle in radians converted to degrees.",
                                            "degrees(pi() / 2)",
                                            "90.0")
                                    .shownAs("DEGREES"),
                            doc(
                                            "radians",
                                            "angle",
                                            "An angle in degrees converted to radians.",
                                            "round(radians(90), 3)",
                                            "1.571")
                                    .shownAs("RADIANS")),
                    ElementaryFunctions::ofOne)
            .scalar(
                    List.of(
                            doc(
                                    "ln",
                                    "expr",
                                    "The natural logarithm; NULL unless the number is positive.",
                                    "round(ln(10), 3)",
                                    "2.303"),
                            doc(
                                            "log2",
                                            "expr",
                                            "The logarithm to the base 2; NULL unless the number is positive.",
                                            "log2(1024)",
                                            "10.0")
                                    .shownAs("LOG2"),
                            doc(
                                            "log10",
                                            "expr",
                                            "The logarithm to the base 10; NULL unless the number is positive.",
                                            "log10(0.001)",
                                            "-3.0")
                                    .shownAs("LOG10")),
                    call -> logarithm(call, 0))
            .scalar(
                    doc(
                                    "log1p",
                                    "expr",
                                    "`ln(1 + expr)`, computed so that it stays precise near 0.",
                                    "log1p(1e-20)",
                                    "1.0E-20")
                            .shownAs("LOG1P"),
                    call -> logarithm(call, -1))
            .scalar(
                    doc("log", "[base, ]expr", "The logarithm, by default to the base e.", "log(2, 32)", "5.0"),
                    call -> call.count() == 1
                            ? call.delegate(ElementaryFunctions.FAMILY, "ln", 0)
                            : call.takes(DOUBLE)
                                    .returnsValue(
                                            DOUBLE,
                                            row -> row.getDouble(0) <= 0 || row.getDouble(1) <= 0
                                                    ? null
                                                    : StrictMath.log(row.getDouble(1))
                                                            / StrictMath.log(row.getDouble(0))))
            .scalar(
                    List.of(
                            doc("pow", "base, exponent", "A number raised to a power.", "pow(2, 10)", "1024.0"),
                            doc("power", "base, exponent", "Another name for `pow`.", "power(49, 0.5)", "7.0")
                                    .shownAs("POWER")),
                    call -> ofTwo(call, StrictMath::pow))
            .scalar(
                    doc(
                                    "atan2",
                                    "y, x",
                                    "The angle from the x axis to a point, in radians.",
                                    "degrees(atan2(1, -1))",
                                    "135.0")
                            .shownAs("ATAN2"),
                    call -> ofTwo(call, (y, x) -> Math.atan2(y + 0.0, x + 0.0)))
            .scalar(
                    doc("hypot", "x, y", "The distance from the origin to a point.", "hypot(5, 12)", "13.0")
                            .shownAs("HYPOT"),
                    call -> ofTwo(call, Math::hypot))
            .scalar(
                    doc("pi", "", "The ratio of a circle's circumference to its diameter.", "round(pi(), 5)", "3.14159")
                            .shownAs("PI"),
                    call -> call.returnsConstant(DOUBLE, Math.PI))
            .scalar(
                    doc("e", "", "The base of natural logarithms.", "round(e(), 5)", "2.71828")
                            .shownAs("E"),
                    call -> call.returnsConstant(DOUBLE, Math.E));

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
