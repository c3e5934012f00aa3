package dev.skep.engine.function.aggregate;

import static java.util.Objects.requireNonNull;

import dev.skep.connector.DataType;
import dev.skep.connector.DataType.DecimalType;
import dev.skep.connector.DataType.IntervalType;
import dev.skep.connector.DataType.Kind;
import dev.skep.engine.function.Invocation;
import dev.skep.engine.function.value.Dates;
import dev.skep.engine.vector.DoubleBuilder;
import dev.skep.engine.vector.LongBuilder;
import dev.skep.engine.vector.Vector;
import dev.skep.engine.vector.VectorBuilder;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;

/** Numbers, times and intervals as the doubles in which percentiles and histograms are computed. */
final class Measures {
    private Measures() {}

    /** The type of the first argument, which must be one of these. */
    static DataType type(Invocation call) {
        return call.type(0) instanceof IntervalType || Dates.isDateTime(call.kind(0)) ? call.type(0) : call.number(0);
    }

    static double get(Vector values, int row) {
        if (values.type() instanceof DecimalType) {
            return ((BigDecimal) requireNonNull(values.getObject(row))).doubleValue();
        }
        return values.type().kind().isFloating() ? values.getDouble(row) : (double) values.getLong(row);
    }

    static void append(VectorBuilder out, DataType type, double value) {
        if (type instanceof DecimalType decimal) {
            // The nearest double may have one digit more than the type holds.
            BigDecimal most =
                    new BigDecimal(BigInteger.TEN.pow(decimal.precision()).subtract(BigInteger.ONE), decimal.scale());
            out.appendObject(BigDecimal.valueOf(value)
                    .min(most)
                    .max(most.negate())
                    .setScale(decimal.scale(), RoundingMode.HALF_UP));
        } else if (out instanceof DoubleBuilder doubles) {
            doubles.appendDouble(type.kind() == Kind.FLOAT ? (float) value : value);
        } else {
            ((LongBuilder) out).appendLong((long) value);
        }
    }
}
