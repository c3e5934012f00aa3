package dev.skep.engine.function;

import dev.skep.engine.vector.ConstantVector;
import dev.skep.engine.vector.Vector;
import java.util.Arrays;

/** Gives one argument of a kernel as a long for each row, so that its loops need not tell constants apart. */
public final class LongOperand {
    private long[] repeated = {};

    public long[] values(Vector argument, int size) {
        if (!(argument instanceof ConstantVector)) {
            return argument.asLongs().values();
        }
        long value = argument.base().asLongs().values()[0];
        if (repeated.length < size) {
            repeated = new long[size];
        }
        if (size > 0 && repeated[0] != value) {
            Arrays.fill(repeated, value);
        }
        return repeated;
    }
}
