package dev.skep.server.session;

import dev.skep.engine.error.Condition;
import java.util.concurrent.atomic.AtomicLong;

/** What all clients together have the server keep between their requests. */
final class ClientBytes {
    /** The limit for pieces of batches, and again for prepared statements. Unpacking and running them takes more. */
    private static final long MOST_BYTES = Math.min(Runtime.getRuntime().maxMemory() / 8, Integer.MAX_VALUE / 2);

    /** A statement's syntax tree is far larger than its text. */
    private static final int BYTES_PER_CHARACTER = 16;

    /** Statements up to this length get in for a while longer, so that long ones cannot shut them out. */
    private static final int SHORT_SQL = 4096;

    private final AtomicLong pieces = new AtomicLong();
    private final AtomicLong prepared = new AtomicLong();

    /** They count even if this throws. */
    void addPiece(int bytes) {
        if (pieces.addAndGet(bytes) > MOST_BYTES) {
            throw Condition.LIMIT_EXCEEDED.error(
                    "The batches on their way to the server exceed " + (MOST_BYTES >> 20)
                            + " MB. Nothing of this one was written. Send smaller batches in one transaction, or give the server more heap.");
        }
    }

    void removePieces(int bytes) {
        pieces.addAndGet(-bytes);
    }

    /** A statement of any length gets in while the total is below the limit. */
    void addPrepared(String sql) {
        if (prepared.get() > (sql.length() <= SHORT_SQL ? 3 * MOST_BYTES / 2 : MOST_BYTES)) {
            throw Condition.LIMIT_EXCEEDED.error("The server's prepared statements take more than " + (MOST_BYTES >> 20)
                    + " MB. Close some, or give the server more heap.");
        }
        prepared.addAndGet(weightOf(sql));
    }

    void removePrepared(String sql) {
        prepared.addAndGet(-weightOf(sql));
    }

    private static long weightOf(String sql) {
        return Math.min((long) BYTES_PER_CHARACTER * sql.length(), MOST_BYTES / 3);
    }
}
