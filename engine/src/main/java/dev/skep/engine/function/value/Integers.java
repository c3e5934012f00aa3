package dev.skep.engine.function.value;

import dev.skep.connector.DataType;

/** The ranges of the types whose values are whole numbers in a long. */
public final class Integers {
    private Integers() {}

    /** How many of a long's top bits only repeat the sign of a value of this type. */
    public static int spareBits(DataType type) {
        return switch (type.kind()) {
            case TINYINT -> 56;
            case SMALLINT -> 48;
            case INT, DATE, YEAR_MONTH_INTERVAL -> 32;
            default -> 0;
        };
    }

    /** The value as it wraps around in its type; unchanged just if it fits. */
    public static long wrap(long value, int spareBits) {
        return (value << spareBits) >> spareBits;
    }
}
