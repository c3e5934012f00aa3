package dev.skep.engine.format.loose;

import dev.skep.connector.Field;
import dev.skep.engine.error.Condition;
import dev.skep.engine.format.FileEncoder;
import dev.skep.engine.format.FileFormat;
import dev.skep.engine.storage.InputFile;
import java.util.List;
import java.util.Optional;

/**
 * A format of {@code read_files}. It is only read, and only the files whose columns it inferred. A column can be asked
 * for as any type that the format supports, and is then read from its text, whatever type was inferred.
 */
public abstract class LooseFormat implements FileFormat {
    final LooseOptions options;

    LooseFormat(LooseOptions options) {
        this.options = options;
    }

    /** Empty for a format that has no forgiving reader, and is read as it is in a table. */
    public static Optional<FileFormat> of(String name, LooseOptions options) {
        return switch (name) {
            case "csv" -> Optional.of(new LooseCsv(options));
            case "json" -> Optional.of(new LooseJson(options));
            default -> Optional.empty();
        };
    }

    abstract ValueSurvey survey(String column);

    /** Warns if the column, read with the type that was inferred, is a STRING for want of a few clean values. */
    public final void warnOfStrays(String column) {
        if (LooseNames.find(Field.names(options.schema), column) < 0) {
            survey(column).warnOfStrays(column);
        }
    }

    @Override
    public final String extension() {
        return "";
    }

    @Override
    public final boolean isSplittable(InputFile file) {
        return false;
    }

    @Override
    public final FileEncoder newEncoder(List<Field> columns, long bufferBytes) {
        throw Condition.OPERATION_NOT_ALLOWED.error("`read_files` cannot be written to.");
    }
}
