package dev.skep.engine.function.value;

import dev.skep.connector.DataType;
import dev.skep.engine.vector.LongBuilder;
import dev.skep.engine.vector.VectorBuilder;

/** Reads a sign and decimal digits. */
final class IntegerParser extends TrimmingParser {
    private final int spareBits;
    private final boolean cutsFraction;

    IntegerParser(DataType type, boolean cutsFraction) {
        this.spareBits = Integers.spareBits(type);
        this.cutsFraction = cutsFraction;
    }

    @Override
    boolean parse(byte[] data, int from, int end, VectorBuilder out) {
        int at = afterSign(data, from);
        if (at == end) {
            return false;
        }
        // Negative numbers reach one further.
        long negated = 0;
        for (; at < end && isDigit(data[at]); at++) {
            long next = negated * 10 - (data[at] - '0');
            if (negated < Long.MIN_VALUE / 10 || next > 0) {
                return false;
            }
            negated = next;
        }
        if (cutsFraction && at < end && data[at] == '.') {
            do {
                at++;
            } while (at < end && isDigit(data[at]));
        }
        boolean negative = data[from] == '-';
        long value = negative ? negated : -negated;
        if (at < end || (!negative && value < 0) || Integers.wrap(value, spareBits) != value) {
            return false;
        }
        ((LongBuilder) out).appendLong(value);
        return true;
    }
}
