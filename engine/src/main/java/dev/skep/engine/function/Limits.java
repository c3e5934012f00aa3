package dev.skep.engine.function;

import dev.skep.engine.error.Condition;

/** How large one value may grow. Functions that multiply their input ask before they allocate. */
public final class Limits {
    private static final long MOST_BYTES = 1 << 30;
    private static final long MOST_ELEMENTS = 1 << 26;

    private Limits() {}

    public static int checkBytes(long bytes) {
        return check(bytes, MOST_BYTES, "A string of ", " bytes");
    }

    public static int checkElements(long elements) {
        return check(elements, MOST_ELEMENTS, "An array of ", " elements");
    }

    private static int check(long size, long most, String what, String unit) {
        if (size > most) {
            throw Condition.LIMIT_EXCEEDED.error(what + size + unit + " exceeds the limit of " + most + ".");
        }
        return (int) size;
    }
}
