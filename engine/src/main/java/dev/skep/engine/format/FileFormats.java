package dev.skep.engine.format;

import dev.skep.engine.format.csv.CsvFormat;
import dev.skep.engine.format.parquet.ParquetFormat;
import java.util.Locale;
import java.util.Optional;

/** Finds a format by name, and loads no other's classes. */
public final class FileFormats {
    private FileFormats() {}

    /** Empty if no format has this name, in any case. */
    public static Optional<FileFormat> named(String name, FormatContext context) {
        return switch (name.toLowerCase(Locale.ROOT)) {
            case "parquet" -> Optional.of(new ParquetFormat(context));
            case "csv" -> Optional.of(new CsvFormat(context));
            default -> Optional.empty();
        };
    }
}
