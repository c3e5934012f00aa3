package dev.skep.engine.format.lines;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skep.engine.error.Condition;
import dev.skep.engine.function.document.Options;
import dev.skep.engine.storage.InputFile;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** How a file's bytes make lines. With no separator, a line ends in LF, CR or both. */
public record LineSyntax(Charset charset, @Nullable String separator) {
    public static final LineSyntax PLAIN = new LineSyntax(UTF_8, null);

    /** From Spark's options {@code encoding} and {@code lineSep}. */
    public static LineSyntax of(Options options) {
        String separator = options.has("lineSep") ? options.text("lineSep", "") : null;
        if ("".equals(separator)) {
            throw options.invalid("lineSep", "at least one character");
        }
        return new LineSyntax(options.charset(options.has("charset") ? "charset" : "encoding"), separator);
    }

    /** From the properties of a TEXTFILE. */
    public static LineSyntax ofHive(Options options) {
        if (!List.of("\n", "10").contains(options.text("line.delim", "\n"))) {
            throw Condition.UNSUPPORTED_FEATURE.error(
                    "Skep does not support line.delim = '" + options.text("line.delim", "") + "'.");
        }
        String separator = options.text("textinputformat.record.delimiter", "");
        return new LineSyntax(options.charset("serialization.encoding"), separator.isEmpty() ? null : separator);
    }

    /** Whether CR and LF end a line. */
    public boolean hasUsualEnds() {
        return separator == null;
    }

    public boolean isSplittable(InputFile file) {
        return charset.equals(UTF_8) && ending().length == 1 && LineReader.isSplittable(file);
    }

    /** What ends each line that is written, in UTF-8. */
    public byte[] ending() {
        return Objects.requireNonNullElse(separator, "\n").getBytes(UTF_8);
    }
}
