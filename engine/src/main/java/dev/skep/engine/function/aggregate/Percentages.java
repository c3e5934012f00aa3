package dev.skep.engine.function.aggregate;

import static dev.skep.connector.DataType.DOUBLE;

import dev.skep.connector.DataType;
import dev.skep.connector.DataType.ArrayType;
import dev.skep.connector.DataType.Kind;
import dev.skep.engine.function.Elements;
import dev.skep.engine.function.Invocation;
import dev.skep.engine.vector.RangeBuilder;
import dev.skep.engine.vector.Vector;
import dev.skep.engine.vector.VectorBuilder;
import java.util.Arrays;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;

/** The constant argument of a percentile: one fraction, or an array of them, which gives an array of results. */
record Percentages(double[] fractions, boolean many) {
    static final Percentages HALF = new Percentages(new double[] {0.5}, false);

    static Percentages of(Invocation call, int index) {
        boolean many = call.kind(index) == Kind.ARRAY;
        Vector given = call.constant(index, many ? new ArrayType(DOUBLE) : DOUBLE);
        Elements values = many && !given.isNull(0) ? Elements.of(given.flatten(), 0) : new Elements(given, 0, 1);
        if (values.holdsNull()) {
            throw call.mismatch("UNEXPECTED_NULL", "a percentage cannot be NULL");
        }
        double[] fractions = IntStream.range(0, values.length())
                .mapToDouble(values::getDouble)
                .toArray();
        if (!Arrays.stream(fractions).allMatch(fraction -> fraction >= 0 && fraction <= 1)) {
            throw call.mismatch("VALUE_OUT_OF_RANGE", "a percentage must be between 0 and 1");
        }
        return new Percentages(fractions, many);
    }

    DataType resultType(DataType element) {
        return many ? new ArrayType(element) : element;
    }

    void append(VectorBuilder out, DataType element, DoubleUnaryOperator percentile) {
        if (fractions.length == 0) {
            out.appendNull();
        } else if (out instanceof RangeBuilder array) {
            for (double fraction : fractions) {
                Measures.append(array.child(0), element, percentile.applyAsDouble(fraction));
            }
            array.endRow();
        } else {
            Measures.append(out, element, percentile.applyAsDouble(fractions[0]));
        }
    }
}
