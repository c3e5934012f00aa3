package dev.skep.connector;

/** One attempt at one task of a write, used by one thread. It ends in {@link #commit} or {@link #abort}. */
public interface DataWriter {
    /** Takes at least one row. The batch is valid only during this call. */
    void write(RowBatch batch);

    /**
     * Finishes the task without showing its rows to readers. Only one attempt of a task is let in at a time, and
     * none after one has succeeded. If it throws, abort follows.
     */
    CommitMessage commit();

    /** Discards what this attempt wrote. */
    void abort();
}
