package dev.skep.engine.format.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.univocity.parsers.csv.CsvParserSettings;
import com.univocity.parsers.csv.CsvWriterSettings;
import com.univocity.parsers.csv.UnescapedQuoteHandling;
import dev.skep.connector.DataType;
import dev.skep.engine.error.Condition;
import dev.skep.engine.error.SkepException;
import dev.skep.engine.format.FormatContext;
import dev.skep.engine.format.text.TextCodec;
import java.nio.charset.Charset;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The options of {@code USING csv}, checked, with Spark's defaults. */
final class CsvOptions {
    enum Mode {
        PERMISSIVE,
        DROPMALFORMED,
        FAILFAST
    }

    static final char NONE = '\0';
    private static final int MAX_COLUMNS = 20_480;

    private final Map<String, String> options;
    final String delimiter;
    final char quote;
    final char comment;
    final boolean header;
    final boolean multiLine;
    final boolean inferSchema;
    final TextCodec codec;
    final String nullValue;
    final Mode mode;
    final Charset charset;
    final ZoneId zone;
    final boolean preferDate;
    private final char escape;
    private final UnescapedQuoteHandling unescapedQuotes;
    private final @Nullable String lineSeparator;

    CsvOptions(FormatContext context) {
        options = context.options();
        delimiter = text("sep", text("delimiter", ","))
                .replace("\\t", "\t")
                .replace("\\u0000", "\0")
                .replace("\\\\", "\\");
        if (delimiter.isEmpty()) {
            throw invalid("sep", "at least one character");
        }
        quote = character("quote", '"');
        escape = character("escape", '\\');
        comment = character("comment", NONE);
        header = flag("header", false);
        multiLine = flag("multiLine", false);
        inferSchema = flag("inferSchema", false);
        preferDate = flag("preferDate", true);
        unescapedQuotes = parsed(
                "unescapedQuoteHandling",
                "STOP_AT_DELIMITER",
                name -> UnescapedQuoteHandling.valueOf(name.toUpperCase(Locale.ROOT)),
                "one of " + Arrays.toString(UnescapedQuoteHandling.values()));
        nullValue = text("nullValue", "");
        mode = parsed(
                "mode",
                "PERMISSIVE",
                name -> Mode.valueOf(name.toUpperCase(Locale.ROOT)),
                "PERMISSIVE, DROPMALFORMED or FAILFAST");
        charset = parsed(
                options.containsKey("encoding") ? "encoding" : "charset",
                "UTF-8",
                Charset::forName,
                "the name of a character set");
        zone = parsed("timeZone", context.zone().getId(), id -> ZoneId.of(id, ZoneId.SHORT_IDS), "a time zone");
        lineSeparator = options.get("lineSep");
        if (lineSeparator != null && (lineSeparator.isEmpty() || lineSeparator.length() > 2)) {
            throw invalid("lineSep", "one or two characters");
        }
        codec = TextCodec.chosen(options);
    }

    String text(String key, String fallback) {
        return options.getOrDefault(key, fallback);
    }

    private <T> T parsed(String key, String fallback, Function<String, T> parser, String expected) {
        try {
            return parser.apply(text(key, fallback));
        } catch (IllegalArgumentException | DateTimeException e) {
            throw invalid(key, expected);
        }
    }

    private boolean flag(String key, boolean fallback) {
        String value = text(key, String.valueOf(fallback));
        if (!value.equalsIgnoreCase("true") && !value.equalsIgnoreCase("false")) {
            throw invalid(key, "true or false");
        }
        return Boolean.parseBoolean(value);
    }

    private char character(String key, char fallback) {
        String value = text(key, String.valueOf(fallback));
        if (value.length() > 1) {
            throw invalid(key, "one character");
        }
        return value.isEmpty() ? NONE : value.charAt(0);
    }

    private SkepException invalid(String key, String expected) {
        return Condition.INVALID_OPTIONS.error(
                "The CSV option " + key + " must be " + expected + ", not '" + options.get(key) + "'.");
    }

    /** The pattern given for values of a type, if any. */
    @Nullable
    String pattern(DataType type) {
        return switch (type.kind()) {
            case DATE -> options.get("dateFormat");
            case TIMESTAMP -> options.get("timestampFormat");
            case TIMESTAMP_NTZ -> options.get("timestampNTZFormat");
            default -> null;
        };
    }

    /** Whether each record is a line that can be found among the bytes. */
    boolean hasPlainLines() {
        return !multiLine
                && charset.equals(UTF_8)
                && comment < 0x80
                && (lineSeparator == null || lineSeparator.equals("\n") || lineSeparator.equals("\r\n"));
    }

    /** Whether the fields of a line without quotes are just what lies between its delimiter bytes. */
    boolean hasPlainFields() {
        return delimiter.length() == 1
                && delimiter.charAt(0) < 0x80
                && quote < 0x80
                && !flag("ignoreLeadingWhiteSpace", false)
                && !flag("ignoreTrailingWhiteSpace", false);
    }

    CsvParserSettings parserSettings() {
        CsvParserSettings settings = new CsvParserSettings();
        describe(settings.getFormat());
        settings.setLineSeparatorDetectionEnabled(lineSeparator == null && !hasPlainLines());
        settings.setCommentProcessingEnabled(comment != NONE);
        settings.setIgnoreLeadingWhitespaces(flag("ignoreLeadingWhiteSpace", false));
        settings.setIgnoreTrailingWhitespaces(flag("ignoreTrailingWhiteSpace", false));
        settings.setEmptyValue(text("emptyValue", ""));
        settings.setUnescapedQuoteHandling(unescapedQuotes);
        settings.setReadInputOnSeparateThread(false);
        settings.setMaxCharsPerColumn(-1);
        settings.setMaxColumns(MAX_COLUMNS);
        settings.setErrorContentLength(100);
        return settings;
    }

    CsvWriterSettings writerSettings() {
        CsvWriterSettings settings = new CsvWriterSettings();
        describe(settings.getFormat());
        settings.setIgnoreLeadingWhitespaces(flag("ignoreLeadingWhiteSpace", true));
        settings.setIgnoreTrailingWhitespaces(flag("ignoreTrailingWhiteSpace", true));
        settings.setNullValue(nullValue);
        settings.setEmptyValue(text("emptyValue", "\"\""));
        settings.setSkipEmptyLines(true);
        settings.setQuoteAllFields(flag("quoteAll", false));
        settings.setQuoteEscapingEnabled(flag("escapeQuotes", true));
        settings.setMaxColumns(MAX_COLUMNS);
        return settings;
    }

    private void describe(com.univocity.parsers.csv.CsvFormat format) {
        format.setDelimiter(delimiter);
        format.setQuote(quote);
        format.setQuoteEscape(escape);
        if (options.containsKey("charToEscapeQuoteEscaping")) {
            format.setCharToEscapeQuoteEscaping(character("charToEscapeQuoteEscaping", NONE));
        }
        format.setLineSeparator(lineSeparator == null ? "\n" : lineSeparator);
        if (comment != NONE) {
            format.setComment(comment);
        }
    }
}
