package dev.skep.engine.vector;

/** Copies one value after another into an array. */
public final class ByteRuns {
    /** A copy may overwrite up to so many bytes from its start, however short its value. */
    public static final int OVERRUN = 64;

    private ByteRuns() {}

    /** Short values of mixed lengths are copied at one length, since the processor mispredicts a choice among them. */
    public static void copy(byte[] source, int start, byte[] target, int at, int length) {
        if (length <= OVERRUN && start <= source.length - OVERRUN && at <= target.length - OVERRUN) {
            System.arraycopy(source, start, target, at, OVERRUN);
        } else {
            System.arraycopy(source, start, target, at, length);
        }
    }
}
