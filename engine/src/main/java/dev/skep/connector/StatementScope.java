package dev.skep.connector;

import java.time.ZoneId;
import java.util.List;
import java.util.function.Supplier;

/** The statement for which a table is opened. Any thread may call it. */
public interface StatementScope {
    /** The session's time zone. */
    ZoneId zone();

    /** Throws if the statement was cancelled, ran past its timeout or has failed. Call it while waiting. */
    void checkRunning();

    /** Frees what a scan or a write holds when the statement ends, however it ends. */
    void onEnd(Runnable cleanUp);

    /**
     * The session's open transaction for a key, such as the tables' catalog, or else a new one. A transaction to which
     * nothing is written is forgotten without a call, so it must hold no resource until its first write.
     */
    <T extends TableTransaction> T transaction(Object key, Class<T> type, Supplier<T> begin);

    /** Reads an option such as {@code id BIGINT, name STRING}. */
    List<Field> parseColumns(String text);
}
