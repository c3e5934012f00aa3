package dev.skep.engine.exec.exchange;

/**
 * When a group's rows are shared among tasks, each of which writes a file of its own.
 *
 * @param pastBytes a group of this size makes several files anyway
 * @param rejoined whether a smaller group's files become one again, so that it may be shared too
 */
public record Splitting(long pastBytes, boolean rejoined) {
    /** Below this, joining the files takes about as long as sharing saves. */
    private static final long LEAST_REJOINED_BYTES = 8 << 20;

    boolean shares(long groupBytes, long bytesPerThread) {
        return groupBytes > pastBytes
                || (rejoined && groupBytes > Math.max(LEAST_REJOINED_BYTES, bytesPerThread * 3 / 2));
    }
}
