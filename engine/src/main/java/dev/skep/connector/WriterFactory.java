package dev.skep.connector;

/** Makes the writers of one {@link BatchWrite}. Many threads call it at once. */
public interface WriterFactory {
    /** Both numbers start at 0. A task that meets an I/O error gets another attempt, with the same rows. */
    DataWriter newWriter(int task, int attempt);
}
