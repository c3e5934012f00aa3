package dev.skep.engine.format.lines;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skep.connector.DataType;
import dev.skep.connector.DataType.Kind;
import dev.skep.engine.function.value.DateTimePattern;
import dev.skep.engine.function.value.TextParser;
import dev.skep.engine.vector.LongBuilder;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A serde's property {@code timestamp.formats}: patterns that are tried in turn, before the usual spelling. */
public final class TimestampFormats {
    private static final Pattern MILLIS = Pattern.compile("-?\\d{1,15}(\\.\\d*)?");

    /** Hive's patterns are Joda's, which differ from Spark's in these letters. */
    private static final Pattern JODA_LETTERS = Pattern.compile("'[^']*'|Y+|Z+");

    private interface Format {
        /** @throws DateTimeException if the text does not match */
        long parse(DataType type, String text, ZoneId zone);
    }

    private final List<Format> formats;

    public TimestampFormats(Map<String, String> options) {
        formats = Stream.of(options.getOrDefault("timestamp.formats", "").split("(?<!\\\\),", -1))
                .filter(pattern -> !pattern.isBlank())
                .map(pattern -> format(pattern.replace("\\,", ",")))
                .toList();
    }

    private static Format format(String pattern) {
        if (pattern.strip().equalsIgnoreCase("millis")) {
            return TimestampFormats::sinceEpoch;
        }
        String sparks = JODA_LETTERS.matcher(pattern).replaceAll(letters -> switch (letters.group()
                .charAt(0)) {
            case 'Y' -> letters.group().replace('Y', 'y');
            case 'Z' -> letters.group().length() > 2 ? "VV" : "[XXX][XX][X]";
            default -> Matcher.quoteReplacement(letters.group());
        });
        return DateTimePattern.forParsing(sparks)::parse;
    }

    private static long sinceEpoch(DataType type, String text, ZoneId zone) {
        if (!MILLIS.matcher(text).matches()) {
            throw new DateTimeException(text);
        }
        return new BigDecimal(text).longValue() * 1000;
    }

    public boolean isEmpty() {
        return formats.isEmpty();
    }

    /** For a timestamp, a parser that tries the patterns first; for any other type, the usual one. */
    public TextParser before(TextParser usual, DataType type, ZoneId zone) {
        if (formats.isEmpty() || (type.kind() != Kind.TIMESTAMP && type.kind() != Kind.TIMESTAMP_NTZ)) {
            return usual;
        }
        return (data, start, length, out) -> {
            Long value = parse(type, new String(data, start, length, UTF_8), zone);
            if (value != null) {
                ((LongBuilder) out).appendLong(value);
            }
            return value != null || usual.append(data, start, length, out);
        };
    }

    /** Null if no pattern matches. */
    @Nullable
    public Long parse(DataType type, String text, ZoneId zone) {
        for (Format format : formats) {
            try {
                return format.parse(type, text, zone);
            } catch (DateTimeException e) {
                // The next may match.
            }
        }
        return null;
    }
}
