package dev.skep.engine.function;

import dev.skep.connector.DataType;
import dev.skep.engine.vector.ConstantVector;
import dev.skep.engine.vector.DoubleVector;
import dev.skep.engine.vector.FlatVector;
import dev.skep.engine.vector.LongBuilder;
import dev.skep.engine.vector.LongVector;
import dev.skep.engine.vector.StructVector;
import dev.skep.engine.vector.Vector;
import dev.skep.engine.vector.VectorBuilder;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import java.util.function.LongBinaryOperator;
import java.util.function.LongUnaryOperator;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Makes kernels of functions of single values. Unless it says otherwise, each gives NULL if an argument is NULL. */
public final class Kernels {
    /** Appends one value to a builder of the result's type. */
    interface RowWriter {
        void write(Row row, VectorBuilder out);
    }

    /** Gives the Java class that the result type's kind names. */
    interface ValueFunction {
        @Nullable
        Object apply(Row row);
    }

    private Kernels() {}

    /** A field of structs, which is NULL where its struct is. */
    public static Vector field(StructVector structs, int index) {
        Vector field = structs.fields().get(index);
        return structs.nulls() == null
                ? field
                : field.flatten().withNulls(new Scratch().anyNull(List.of(structs, field), structs.size()));
    }

    /** Row {@code i} of an argument lies at {@code i & mask(argument)}, so that one loop serves constants too. */
    static FlatVector slots(Vector argument) {
        return argument instanceof ConstantVector ? argument.base() : argument.flatten();
    }

    static int mask(Vector argument) {
        return argument instanceof ConstantVector ? 0 : -1;
    }

    static Kernel identity() {
        return (arguments, size) -> arguments.get(0);
    }

    static Kernel mapLongs(DataType type, LongUnaryOperator operator) {
        Scratch scratch = new Scratch();
        return (arguments, size) -> {
            LongVector input = arguments.get(0).asLongs();
            long[] values = input.values();
            boolean[] nulls = input.nulls();
            long[] out = scratch.longs(size);
            for (int row = 0; row < size; row++) {
                if (nulls == null || !nulls[row]) {
                    out[row] = operator.applyAsLong(values[row]);
                }
            }
            return new LongVector(type, size, out, nulls);
        };
    }

    static Kernel zipLongs(DataType type, LongBinaryOperator operator) {
        Scratch scratch = new Scratch();
        return (arguments, size) -> {
            long[] left = slots(arguments.get(0)).asLongs().values();
            long[] right = slots(arguments.get(1)).asLongs().values();
            int leftMask = mask(arguments.get(0));
            int rightMask = mask(arguments.get(1));
            boolean[] nulls = scratch.anyNull(arguments, size);
            long[] out = scratch.longs(size);
            for (int row = 0; row < size; row++) {
                if (nulls == null || !nulls[row]) {
                    out[row] = operator.applyAsLong(left[row & leftMask], right[row & rightMask]);
                }
            }
            return new LongVector(type, size, out, nulls);
        };
    }

    /** The operator sees the slots of NULLs too, and so must not fail. */
    static Kernel mapDoubles(DataType type, DoubleUnaryOperator operator) {
        Scratch scratch = new Scratch();
        return (arguments, size) -> {
            DoubleVector input = arguments.get(0).asDoubles();
            double[] out = scratch.doubles(size);
            for (int row = 0; row < size; row++) {
                out[row] = operator.applyAsDouble(input.values()[row]);
            }
            return new DoubleVector(type, size, out, input.nulls());
        };
    }

    static Kernel toLong(DataType type, ToLongFunction<Row> function) {
        return perRow(type, (row, out) -> ((LongBuilder) out).appendLong(function.applyAsLong(row)));
    }

    /** The adapter for rare functions: simple, at the cost of an object for each value. */
    static Kernel perValue(DataType type, ValueFunction function) {
        return perRow(type, (row, out) -> out.appendObject(function.apply(row)));
    }

    static Kernel perRow(DataType type, RowWriter writer) {
        return new RowKernel(type, writer, true);
    }

    /** The writer is called for NULL arguments too. */
    static Kernel everyRow(DataType type, RowWriter writer) {
        return new RowKernel(type, writer, false);
    }

    private static final class RowKernel implements Kernel {
        private final RowWriter writer;
        private final boolean skipsNulls;
        private final VectorBuilder out;
        private final Scratch scratch = new Scratch();

        RowKernel(DataType type, RowWriter writer, boolean skipsNulls) {
            this.writer = writer;
            this.skipsNulls = skipsNulls;
            out = VectorBuilder.of(type);
        }

        @Override
        public Vector apply(List<Vector> arguments, int size) {
            boolean[] nulls = skipsNulls ? scratch.anyNull(arguments, size) : null;
            Row cursor = new Row(arguments);
            out.reset();
            for (int row = 0; row < size; row++) {
                if (nulls != null && nulls[row]) {
                    out.appendNull();
                } else {
                    cursor.moveTo(row);
                    writer.write(cursor, out);
                }
            }
            return out.build();
        }
    }
}
