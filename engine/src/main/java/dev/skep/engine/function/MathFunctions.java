package dev.skep.engine.function;

import static dev.skep.connector.DataType.BIGINT;
import static dev.skep.connector.DataType.DOUBLE;
import static dev.skep.connector.DataType.INT;

import dev.skep.connector.DataType;
import dev.skep.connector.DataType.DecimalType;
import dev.skep.connector.DataType.Kind;
import dev.skep.engine.error.Condition;
import dev.skep.engine.error.SkepException;
import dev.skep.engine.function.value.Int128;
import dev.skep.engine.function.value.Integers;
import dev.skep.engine.function.value.ValueText;
import dev.skep.engine.vector.DoubleBuilder;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.function.DoubleUnaryOperator;

/** Rounding, powers and random numbers. */
final class MathFunctions {
    /** Rounding any double to more places than this, on either side of the point, gives the same. */
    private static final int MOST_PLACES = 400;

    static final Family<BoundScalar> FAMILY = new Family<BoundScalar>("math")
            .define(
                    "round",
                    "expr[, places]",
                    "A number rounded, halves away from zero.",
                    call -> round(call, RoundingMode.HALF_UP))
            .define(
                    "bround",
                    "expr[, places]",
                    "A number rounded, halves to the even neighbour.",
                    call -> round(call, RoundingMode.HALF_EVEN))
            .define(
                    "floor",
                    "expr[, places]",
                    "A number rounded down.",
                    call -> floorOrCeiling(call, RoundingMode.FLOOR))
            .define(
                    "ceil ceiling",
                    "expr[, places]",
                    "A number rounded up.",
                    call -> floorOrCeiling(call, RoundingMode.CEILING))
            .define("sqrt", "expr", "The square root.", call -> ofDouble(call, Math::sqrt))
            .define("exp", "expr", "e to a power.", call -> ofDouble(call, StrictMath::exp))
            .define("sign signum", "expr", "-1.0, 0.0 or 1.0.", call -> ofDouble(call, Math::signum))
            .define(
                    "pow power",
                    "base, exponent",
                    "A number to a power.",
                    call -> call.takes(DOUBLE)
                            .returnsValue(DOUBLE, row -> StrictMath.pow(row.getDouble(0), row.getDouble(1))))
            .define(
                    "isnan",
                    "expr",
                    "Whether a number is NaN.",
                    call -> call.takes(DOUBLE)
                            .returns(
                                    DataType.BOOLEAN,
                                    () -> Kernels.everyRow(
                                            DataType.BOOLEAN,
                                            (row, out) -> out.appendObject(
                                                    !row.isNull(0) && Double.isNaN(row.getDouble(0))))))
            .define("rand random", "[seed]", "A random number from 0 up to 1.", MathFunctions::random);

    private MathFunctions() {}

    private static BoundScalar ofDouble(Invocation call, DoubleUnaryOperator operator) {
        return call.takes(DOUBLE).returns(DOUBLE, () -> Kernels.mapDoubles(DOUBLE, operator));
    }

    private static BoundScalar floorOrCeiling(Invocation call, RoundingMode mode) {
        DataType input = call.number(0);
        if (call.count() > 1 && input.kind().isFloating()) {
            return round(
                    call.takesAt(0, input.kind() == Kind.FLOAT ? new DecimalType(14, 7) : new DecimalType(30, 15)),
                    mode);
        }
        if (call.count() > 1 || (input instanceof DecimalType decimal && decimal.scale() > 0)) {
            return round(call.takesAt(0, Coercion.asDecimal(input)), mode);
        }
        if (input.kind().isFloating()) {
            return call.returnsLong(BIGINT, row ->
                    (long) (mode == RoundingMode.FLOOR ? Math.floor(row.getDouble(0)) : Math.ceil(row.getDouble(0))));
        }
        DataType type = input.kind().isIntegral() ? BIGINT : input;
        return call.takes(type).returns(type, Kernels::identity);
    }

    private static BoundScalar round(Invocation call, RoundingMode mode) {
        DataType input = call.number(0);
        Object given = call.count() > 1 ? call.constant(1, INT).getObject(0) : Integer.valueOf(0);
        if (given == null) {
            return call.returnsConstant(
                    input instanceof DecimalType decimal
                            ? roundDecimal(call, decimal, 0, mode).type()
                            : input,
                    null);
        }
        int places = Math.max(-MOST_PLACES, Math.min(MOST_PLACES, (Integer) given));
        if (input instanceof DecimalType decimal) {
            return roundDecimal(call, decimal, places, mode);
        }
        if (input.kind().isFloating()) {
            boolean single = input.kind() == Kind.FLOAT;
            return call.returns(
                    input,
                    () -> Kernels.mapDoubles(input, value -> {
                        double rounded = Double.isFinite(value)
                                ? BigDecimal.valueOf(value)
                                        .setScale(places, mode)
                                        .doubleValue()
                                : value;
                        return single ? (float) rounded : rounded;
                    }));
        }
        return call.returns(
                input,
                () -> places >= 0
                        ? Kernels.identity()
                        : Kernels.mapLongs(input, value -> {
                            BigInteger rounded = BigDecimal.valueOf(value)
                                    .setScale(places, mode)
                                    .toBigInteger();
                            if (rounded.bitLength() >= Long.SIZE - Integers.spareBits(input)) {
                                throw overflow(Condition.ARITHMETIC_OVERFLOW, value, input);
                            }
                            return rounded.longValue();
                        }));
    }

    private static BoundScalar roundDecimal(Invocation call, DecimalType input, int places, RoundingMode mode) {
        int scale = Math.max(0, Math.min(input.scale(), places));
        int wholeDigits = Math.max(input.precision() - input.scale(), -places) + 1;
        DecimalType type = new DecimalType(Math.min(DecimalType.MAX_PRECISION, wholeDigits + scale), scale);
        if (mode == RoundingMode.HALF_UP && places >= 0 && input.fitsLong() && type.fitsLong()) {
            long divisor = Int128.powerOfTen(input.scale() - scale);
            return call.returns(type, () -> Kernels.mapLongs(type, value -> Int128.divideRounding(value, divisor)));
        }
        return call.returnsValue(type, row -> {
            BigDecimal rounded =
                    row.getDecimal(0).setScale(Math.min(places, scale), mode).setScale(scale, mode);
            if (rounded.precision() > type.precision()) {
                throw overflow(Condition.NUMERIC_VALUE_OUT_OF_RANGE, row.describe(0), type);
            }
            return rounded;
        });
    }

    private static SkepException overflow(Condition condition, Object value, DataType type) {
        return condition.error("Rounding " + value + " overflows the type " + ValueText.quoted(type) + ".");
    }

    /** Each task draws from its own stream, split from that of the seed. */
    private static BoundScalar random(Invocation call) {
        SplittableRandom streams = call.count() == 0
                ? new SplittableRandom()
                : new SplittableRandom((Long)
                        Objects.requireNonNullElse(call.constant(0, BIGINT).getObject(0), 0L));
        return call.returnsRandom(DOUBLE, () -> {
            SplittableRandom stream;
            synchronized (streams) {
                stream = streams.split();
            }
            return Kernels.everyRow(DOUBLE, (row, out) -> ((DoubleBuilder) out).appendDouble(stream.nextDouble()));
        });
    }
}
