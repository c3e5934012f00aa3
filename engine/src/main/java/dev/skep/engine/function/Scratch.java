package dev.skep.engine.function;

import dev.skep.engine.vector.ConstantVector;
import dev.skep.engine.vector.DictionaryVector;
import dev.skep.engine.vector.Vector;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A kernel's output arrays, which grow to the largest batch and are then reused. */
public final class Scratch {
    private long[] longs = {};
    private double[] doubles = {};
    private boolean[] nulls = {};

    public long[] longs(int size) {
        if (longs.length < size) {
            longs = new long[size];
        }
        return longs;
    }

    public double[] doubles(int size) {
        if (doubles.length < size) {
            doubles = new double[size];
        }
        return doubles;
    }

    /** The rows in which any argument is NULL. The array may be an argument's own. */
    public boolean @Nullable [] anyNull(List<Vector> arguments, int size) {
        boolean[] merged = null;
        for (Vector argument : arguments) {
            if (argument instanceof ConstantVector) {
                if (argument.isNull(0)) {
                    Arrays.fill(ownNulls(size), 0, size, true);
                    return nulls;
                }
                continue;
            }
            boolean[] more = argument instanceof DictionaryVector entries
                    ? entries.nulls()
                    : argument.base().nulls();
            if (merged == null) {
                merged = more;
            } else if (more != null) {
                boolean[] both = ownNulls(size);
                for (int row = 0; row < size; row++) {
                    both[row] = merged[row] || more[row];
                }
                merged = both;
            }
        }
        return merged;
    }

    private boolean[] ownNulls(int size) {
        if (nulls.length < size) {
            nulls = new boolean[size];
        }
        return nulls;
    }
}
