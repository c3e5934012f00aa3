package dev.skep.engine.function;

import static dev.skep.connector.DataType.DOUBLE;
import static dev.skep.connector.DataType.STRING;

import dev.skep.connector.DataType;
import dev.skep.connector.DataType.BoundedString;
import dev.skep.connector.DataType.DecimalType;
import dev.skep.connector.DataType.Kind;
import dev.skep.engine.function.value.Int128;
import dev.skep.engine.function.value.Integers;
import dev.skep.engine.vector.ConstantVector;
import dev.skep.engine.vector.DoubleVector;
import dev.skep.engine.vector.Layout;
import dev.skep.engine.vector.LongVector;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** Casts whole vectors. */
public final class Casts {
    private Casts() {}

    /**
     * A kernel of one argument. A cast to CHAR or VARCHAR checks lengths as a write does, and its result has the type
     * {@link Coercion#unbounded}.
     *
     * @param targetColumn the table's column for which the values are meant, which errors then name
     */
    public static Kernel kernel(DataType from, DataType to, EvalMode mode, ZoneId zone, @Nullable String targetColumn) {
        Coercion.checkCast(from, to, mode);
        DataType result = Coercion.unbounded(to);
        if (from.kind() == Kind.VOID) {
            ConstantVector nulls = ConstantVector.of(result, null, 1);
            return (arguments, size) -> nulls.withSize(size);
        }
        if (to instanceof BoundedString bound) {
            return new LengthCheck(kernel(from, STRING, mode, zone, targetColumn), bound, targetColumn);
        }
        if (isFree(from, to)) {
            return (arguments, size) -> arguments.get(0).type().equals(result)
                    ? arguments.get(0)
                    : arguments.get(0).withType(result);
        }
        if (to.kind().isNested()) {
            return new NestedCast(from, to, mode, zone, targetColumn);
        }
        if (from.kind().isIntegral() && to.kind() == Kind.DOUBLE) {
            return integersToDoubles();
        }
        if (from.kind().isIntegral() && to.kind().isIntegral()) {
            return narrowing(to, new ScalarCast(from, to, mode, zone, targetColumn));
        }
        if (from.kind().isNumeric()
                && to instanceof DecimalType decimal
                && decimal.fitsLong()
                && Coercion.widens(from, to)) {
            long factor =
                    Int128.powerOfTen(decimal.scale() - Coercion.asDecimal(from).scale());
            return Kernels.mapLongs(to, value -> value * factor);
        }
        return new ScalarCast(from, to, mode, zone, targetColumn);
    }

    /** Whether a cast leaves every slot as it is, and so cannot fail. */
    private static boolean isFree(DataType from, DataType to) {
        if (from.equals(to)) {
            return to.equals(Coercion.unbounded(to));
        }
        if (Layout.of(from) != Layout.of(to)) {
            return false;
        }
        if (from.kind().isNumeric() && to.kind().isNumeric()) {
            return Coercion.widens(from, to)
                    && (to.kind().isFloating()
                            || Coercion.asDecimal(from).scale()
                                    == Coercion.asDecimal(to).scale());
        }
        return Layout.of(to) == Layout.BYTES;
    }

    /** A batch whose slots all fit the narrower type is passed on as it is. */
    private static Kernel narrowing(DataType to, Kernel valueByValue) {
        int spareBits = Integers.spareBits(to);
        return (arguments, size) -> {
            LongVector input = arguments.get(0).asLongs();
            long[] values = input.values();
            long lost = 0;
            for (int row = 0; row < size; row++) {
                lost |= Integers.wrap(values[row], spareBits) ^ values[row];
            }
            return lost == 0 ? input.withType(to) : valueByValue.apply(arguments, size);
        };
    }

    private static Kernel integersToDoubles() {
        Scratch scratch = new Scratch();
        return (arguments, size) -> {
            LongVector input = arguments.get(0).asLongs();
            long[] values = input.values();
            double[] out = scratch.doubles(size);
            for (int row = 0; row < size; row++) {
                out[row] = (double) values[row];
            }
            return new DoubleVector(DOUBLE, size, out, input.nulls());
        };
    }
}
