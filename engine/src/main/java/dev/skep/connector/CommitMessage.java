package dev.skep.connector;

/** What a task tells its {@link BatchWrite}. The figures show in {@code EXPLAIN ANALYZE}. */
public interface CommitMessage {
    default int fileCount() {
        return 0;
    }

    default long byteCount() {
        return 0;
    }
}
