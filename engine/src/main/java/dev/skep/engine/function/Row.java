package dev.skep.engine.function;

import static java.util.Objects.requireNonNull;

import dev.skep.engine.function.value.ValueText;
import dev.skep.engine.vector.FlatVector;
import dev.skep.engine.vector.Vector;
import dev.skep.engine.vector.VectorBuilder;
import java.math.BigDecimal;
import java.time.ZoneOffset;
import java.util.List;

/** The arguments of a function in one row: a cursor that its kernel moves. */
final class Row {
    private List<Vector> arguments = List.of();
    private int index;

    void moveTo(List<Vector> newArguments, int newIndex) {
        arguments = newArguments;
        index = newIndex;
    }

    int count() {
        return arguments.size();
    }

    boolean isNull(int argument) {
        return arguments.get(argument).isNull(index);
    }

    /** The vector in which the value lies, at {@link #slot}. */
    FlatVector base(int argument) {
        return arguments.get(argument).base();
    }

    int slot(int argument) {
        return arguments.get(argument).baseRow(index);
    }

    long getLong(int argument) {
        return arguments.get(argument).getLong(index);
    }

    double getDouble(int argument) {
        return arguments.get(argument).getDouble(index);
    }

    String getString(int argument) {
        return base(argument).asBytes().getString(slot(argument));
    }

    BigDecimal getDecimal(int argument) {
        return (BigDecimal) requireNonNull(arguments.get(argument).getObject(index));
    }

    /** The array that holds a string or binary, from {@link #start} to {@link #end}. */
    byte[] data(int argument) {
        return base(argument).asBytes().data();
    }

    int start(int argument) {
        return base(argument).asBytes().starts()[slot(argument)];
    }

    int length(int argument) {
        return base(argument).asBytes().lengths()[slot(argument)];
    }

    int end(int argument) {
        return start(argument) + length(argument);
    }

    /** The value as an error message shows it. */
    String describe(int argument) {
        return new ValueText(ZoneOffset.UTC).describe(arguments.get(argument), index);
    }

    /** Copies a value, which may be NULL. */
    void appendTo(VectorBuilder out, int argument) {
        out.append(arguments.get(argument), index);
    }
}
