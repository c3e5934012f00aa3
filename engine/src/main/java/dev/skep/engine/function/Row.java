package dev.skep.engine.function;

import static java.util.Objects.requireNonNull;

import dev.skep.engine.error.Checkpoint;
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
public final class Row {
    /** Row {@code i} of an argument lies at {@code i & masks[argument]} of its values. */
    private final FlatVector[] values;

    private final int[] masks;
    private final Checkpoint checkpoint;
    private int index;

    public Row(List<Vector> arguments) {
        this(arguments, new Checkpoint());
    }

    Row(List<Vector> arguments, Checkpoint checkpoint) {
        this.checkpoint = checkpoint;
        values = new FlatVector[arguments.size()];
        masks = new int[values.length];
        for (int i = 0; i < values.length; i++) {
            values[i] = Kernels.slots(arguments.get(i));
            masks[i] = Kernels.mask(arguments.get(i));
        }
    }

    public void moveTo(int row) {
        index = row;
    }

    /** For the inner loop of a function that may take long over one row. */
    public Checkpoint checkpoint() {
        return checkpoint;
    }

    public int count() {
        return values.length;
    }

    public boolean isNull(int argument) {
        return values[argument].isNull(slot(argument));
    }

    /** The vector in which the value lies, at {@link #slot}. */
    public FlatVector base(int argument) {
        return values[argument];
    }

    public int slot(int argument) {
        return index & masks[argument];
    }

    public long getLong(int argument) {
        return ((LongVector) values[argument]).values()[slot(argument)];
    }

    /** The value of an argument that a call may leave out. */
    public long getLong(int argument, long otherwise) {
        return argument < count() ? getLong(argument) : otherwise;
    }

    public int getInt(int argument) {
        return (int) getLong(argument);
    }

    public double getDouble(int argument) {
        return ((DoubleVector) values[argument]).values()[slot(argument)];
    }

    public String getString(int argument) {
        return bytes(argument).getString(slot(argument));
    }

    public String getString(int argument, String otherwise) {
        return argument < count() ? getString(argument) : otherwise;
    }

    /** A copy of a string's or binary's bytes. */
    public byte[] getBytes(int argument) {
        return bytes(argument).getBytes(slot(argument));
    }

    /** The elements of an array, or the keys of a map. */
    public Elements elements(int argument) {
        return Elements.of(values[argument], slot(argument));
    }

    public Elements mapValues(int argument) {
        return Elements.ofMapValues(values[argument], slot(argument));
    }

    public BigDecimal getDecimal(int argument) {
        return (BigDecimal) requireNonNull(values[argument].getObject(slot(argument)));
    }

    /** The array that holds a string or binary, from {@link #start} to {@link #end}. */
    public byte[] data(int argument) {
        return bytes(argument).data();
    }

    public int start(int argument) {
        return bytes(argument).starts()[slot(argument)];
    }

    public int length(int argument) {
        return bytes(argument).lengths()[slot(argument)];
    }

    public int end(int argument) {
        return start(argument) + length(argument);
    }

    /** The value as an error message shows it. */
    public String describe(int argument) {
        return new ValueText(ZoneOffset.UTC).describe(values[argument], slot(argument));
    }

    /** Copies a value, which may be NULL. */
    public void appendTo(VectorBuilder out, int argument) {
        out.append(values[argument], slot(argument));
    }

    private BytesVector bytes(int argument) {
        return (BytesVector) values[argument];
    }
}
