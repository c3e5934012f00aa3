package dev.skep.engine.function;

import dev.skep.connector.DataType;
import dev.skep.engine.vector.ArrayVector;
import dev.skep.engine.vector.FlatVector;
import dev.skep.engine.vector.Layout;
import dev.skep.engine.vector.MapVector;
import dev.skep.engine.vector.StructVector;
import dev.skep.engine.vector.Vector;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Casts arrays, maps and structs part by part. Parts that no row refers to are left out, as they might not convert. */
final class NestedCast implements Kernel {
    private final DataType result;
    private final boolean trying;
    private final List<Kernel> children = new ArrayList<>();

    NestedCast(DataType from, DataType to, EvalMode mode, ZoneId zone, @Nullable String targetColumn) {
        result = Coercion.unbounded(to);
        trying = mode != EvalMode.ANSI;
        List<DataType> sources = Layout.childTypes(from);
        List<DataType> targets = Layout.childTypes(to);
        for (int i = 0; i < sources.size(); i++) {
            children.add(Casts.kernel(sources.get(i), targets.get(i), mode, zone, targetColumn));
        }
    }

    @Override
    public Vector apply(List<Vector> arguments, int size) {
        FlatVector input = arguments.get(0).flatten();
        if (input instanceof ArrayVector arrays) {
            Ranges ranges = Ranges.pack(input, arrays.starts(), arrays.lengths(), size);
            return new ArrayVector(
                    result,
                    size,
                    castPart(0, arrays.elements(), ranges.parts),
                    ranges.starts,
                    ranges.lengths,
                    input.nulls());
        }
        if (input instanceof MapVector maps) {
            Ranges ranges = Ranges.pack(input, maps.starts(), maps.lengths(), size);
            Vector keys = castPart(0, maps.keys(), ranges.parts);
            boolean[] nulls = trying ? nullWhereKeyIs(keys, ranges, input) : input.nulls();
            return new MapVector(
                    result, size, keys, castPart(1, maps.values(), ranges.parts), ranges.starts, ranges.lengths, nulls);
        }
        List<Vector> fields = new ArrayList<>();
        for (int i = 0; i < children.size(); i++) {
            fields.add(children.get(i).apply(List.of(Kernels.field(input.asStructs(), i)), size));
        }
        return new StructVector(result, size, fields, input.nulls());
    }

    private Vector castPart(int child, Vector values, int[] parts) {
        return children.get(child).apply(List.of(values.take(parts, parts.length)), parts.length);
    }

    private static boolean[] nullWhereKeyIs(Vector keys, Ranges ranges, Vector maps) {
        boolean[] nulls = new boolean[ranges.starts.length];
        for (int row = 0; row < nulls.length; row++) {
            nulls[row] = maps.isNull(row);
            for (int i = 0; i < ranges.lengths[row]; i++) {
                nulls[row] |= keys.isNull(ranges.starts[row] + i);
            }
        }
        return nulls;
    }

    /** The positions of the parts that rows refer to, and each row's range among those. */
    private static final class Ranges {
        final int[] parts;
        final int[] starts;
        final int[] lengths;

        private Ranges(int[] parts, int[] starts, int[] lengths) {
            this.parts = parts;
            this.starts = starts;
            this.lengths = lengths;
        }

        static Ranges pack(Vector rows, int[] oldStarts, int[] oldLengths, int size) {
            int[] starts = new int[size];
            int[] lengths = new int[size];
            int total = 0;
            for (int row = 0; row < size; row++) {
                starts[row] = total;
                lengths[row] = rows.isNull(row) ? 0 : oldLengths[row];
                total += lengths[row];
            }
            int[] parts = new int[total];
            for (int row = 0; row < size; row++) {
                for (int i = 0; i < lengths[row]; i++) {
                    parts[starts[row] + i] = oldStarts[row] + i;
                }
            }
            return new Ranges(parts, starts, lengths);
        }
    }
}
