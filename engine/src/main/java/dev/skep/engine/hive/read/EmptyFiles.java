package dev.skep.engine.hive.read;

import dev.skep.engine.error.Condition;
import dev.skep.engine.format.FileFormat;
import dev.skep.engine.format.parquet.ParquetFormat;
import dev.skep.engine.storage.InputFile;
import java.util.List;

/** Tells a file that has no rows from one that has lost its bytes. */
public final class EmptyFiles {
    /** Hive leaves empty ORC and text files for buckets with no rows, under names that have no such ending. */
    private static final List<String> ENDINGS_WITH_A_HEADER = List.of(".parquet", ".orc", ".gz", ".gzip", ".bz2");

    /** What old S3 clients leave beside a directory. */
    private static final String FOLDER_MARKER = "_$folder$";

    private EmptyFiles() {}

    /** Throws if the file is empty, and no writer leaves one so. */
    public static void requireIntact(InputFile file, FileFormat format) {
        String location = file.location();
        if (file.length() == 0
                && !location.endsWith(FOLDER_MARKER)
                && (format instanceof ParquetFormat
                        || ENDINGS_WITH_A_HEADER.stream().anyMatch(location::endsWith))) {
            throw Condition.FAILED_READ_FILE.error(
                    location + " has no bytes, as no whole file of its kind has. Replace or remove it.");
        }
    }
}
