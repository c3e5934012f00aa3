package dev.skep.engine.function;

import dev.skep.connector.DataType;
import dev.skep.engine.error.Condition;
import dev.skep.engine.error.SkepException;
import dev.skep.engine.vector.Vector;
import dev.skep.engine.vector.VectorBuilder;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Runs a function, and gives NULL in the rows for which it fails. It halves a failed batch until it finds them. */
final class Attempt implements Kernel {
    /** These are faults of the statement, not of a value. */
    private static final Set<Condition> FATAL = Set.of(
            Condition.INVALID_DATETIME_PATTERN,
            Condition.INVALID_TIMEZONE,
            Condition.UNSUPPORTED_FEATURE,
            Condition.LIMIT_EXCEEDED);

    private final Kernel strict;
    private final List<Kernel> casts = new ArrayList<>();
    private final VectorBuilder out;

    Attempt(BoundScalar function, List<DataType> given, ZoneId zone) {
        strict = function.kernels().get();
        for (int i = 0; i < given.size(); i++) {
            DataType wanted = function.argumentTypes().get(i);
            casts.add(
                    given.get(i).equals(wanted)
                            ? Kernels.identity()
                            : Casts.kernel(given.get(i), wanted, EvalMode.TRY, zone, null));
        }
        out = VectorBuilder.of(function.type());
    }

    @Override
    public Vector apply(List<Vector> arguments, int size) {
        List<Vector> values = new ArrayList<>();
        for (int i = 0; i < casts.size(); i++) {
            values.add(casts.get(i).apply(List.of(arguments.get(i)), size));
        }
        out.reset();
        append(values, size);
        return out.build();
    }

    private void append(List<Vector> values, int size) {
        try {
            out.append(strict.apply(values, size), 0, size);
        } catch (SkepException failure) {
            if (FATAL.stream().anyMatch(failure::is)) {
                throw failure;
            }
            if (size == 1) {
                out.appendNull();
            } else {
                appendRange(values, 0, size / 2);
                appendRange(values, size / 2, size);
            }
        }
    }

    private void appendRange(List<Vector> values, int from, int end) {
        int[] rows = IntStream.range(from, end).toArray();
        append(values.stream().map(value -> value.take(rows, rows.length)).toList(), rows.length);
    }
}
