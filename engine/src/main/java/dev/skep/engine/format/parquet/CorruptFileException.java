package dev.skep.engine.format.parquet;

/** Bytes that break the format. {@link ParquetFile#guard} adds the file's name. */
final class CorruptFileException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    CorruptFileException(String problem) {
        super(problem);
    }

    static void check(boolean valid, String problem) {
        if (!valid) {
            throw new CorruptFileException(problem);
        }
    }
}
