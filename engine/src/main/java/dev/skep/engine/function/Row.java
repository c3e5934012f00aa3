package dev.skep.engine.function;

import static java.util.Objects.requireNonNull;

import dev.skep.engine.function.value.ValueText;
import dev.skep.engine.vector.BytesVector;
import dev.skep.engine.vector.DoubleVector;
import dev.skep.engine.vector.FlatVector;
import dev.skep.engine.vector.LongVector;
import dev.skep.engine.vector.Vector;
import dev.skep.engine.vector.VectorBuilder;
import java.math.BigDecimal;
import java.time.ZoneOffset;
import java.util.List;

/** The arguments of a function in one row: a cursor that its kernel moves. */
final class Row {
    /** Row {@code i} of an argument lies at {@code i & masks[argument]} of its values. */
    private final FlatVector[] values;

    private final int[] masks;
    private int index;

    Row(List<Vector> arguments) {
        values = new FlatVector[arguments.size()];
        masks = new int[values.length];
        for (int i = 0; i < values.length; i++) {
            values[i] = Kernels.slots(arguments.get(i));
            masks[i] = Kernels.mask(arguments.get(i));
        }
    }

    void moveTo(int row) {
        index = row;
    }

    int count() {
        return values.length;
    }

    boolean isNull(int argument) {
        return values[argument].isNull(slot(argument));
    }

    /** The vector in which the value lies, at {@link #slot}. */
    FlatVector base(int argument) {
        return values[argument];
    }

    int slot(int argument) {
        return index & masks[argument];
    }

    long getLong(int argument) {
        return ((LongVector) values[argument]).values()[slot(argument)];
    }

    double getDouble(int argument) {
        return ((DoubleVector) values[argument]).values()[slot(argument)];
    }

    String getString(int argument) {
        return bytes(argument).getString(slot(argument));
    }

    BigDecimal getDecimal(int argument) {
        return (BigDecimal) requireNonNull(values[argument].getObject(slot(argument)));
    }

    /** The array that holds a string or binary, from {@link #start} to {@link #end}. */
    byte[] data(int argument) {
        return bytes(argument).data();
    }

    int start(int argument) {
        return bytes(argument).starts()[slot(argument)];
    }

    int length(int argument) {
        return bytes(argument).lengths()[slot(argument)];
    }

    int end(int argument) {
        return start(argument) + length(argument);
    }

    /** The value as an error message shows it. */
    String describe(int argument) {
        return new ValueText(ZoneOffset.UTC).describe(values[argument], slot(argument));
    }

    /** Copies a value, which may be NULL. */
    void appendTo(VectorBuilder out, int argument) {
        out.append(values[argument], slot(argument));
    }

    private BytesVector bytes(int argument) {
        return (BytesVector) values[argument];
    }
}
