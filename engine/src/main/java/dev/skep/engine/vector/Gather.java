package dev.skep.engine.vector;

import org.jspecify.annotations.Nullable;

/** Copies chosen slots of an array into another. */
final class Gather {
    private Gather() {}

    static boolean @Nullable [] nulls(boolean @Nullable [] nulls, int[] rows, int count) {
        if (nulls == null) {
            return null;
        }
        boolean[] taken = new boolean[count];
        boolean any = false;
        for (int i = 0; i < count; i++) {
            taken[i] = nulls[rows[i]];
            any |= taken[i];
        }
        return any ? taken : null;
    }

    static int[] ints(int[] values, int[] rows, int count) {
        return ints(values, rows, count, new int[count]);
    }

    static int[] ints(int[] values, int[] rows, int count, int[] taken) {
        for (int i = 0; i < count; i++) {
            taken[i] = values[rows[i]];
        }
        return taken;
    }

    static long[] longs(long[] values, int[] rows, int count) {
        return longs(values, rows, count, new long[count]);
    }

    static long[] longs(long[] values, int[] rows, int count, long[] taken) {
        for (int i = 0; i < count; i++) {
            taken[i] = values[rows[i]];
        }
        return taken;
    }

    static double[] doubles(double[] values, int[] rows, int count) {
        double[] taken = new double[count];
        for (int i = 0; i < count; i++) {
            taken[i] = values[rows[i]];
        }
        return taken;
    }
}
