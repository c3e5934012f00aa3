package dev.skep.engine.function.document;

import static dev.skep.connector.DataType.STRING;

import dev.skep.connector.DataType.Kind;
import dev.skep.connector.DataType.MapType;
import dev.skep.engine.error.Condition;
import dev.skep.engine.error.SkepException;
import dev.skep.engine.function.Invocation;
import dev.skep.engine.function.value.WallClock;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The constant map of options that a JSON or CSV function takes last. Keys are compared without regard to case. */
final class Options {
    /** These would change results. Like Spark, the functions ignore a key that they do not know. */
    private static final List<String> UNSUPPORTED = List.of(
            "locale",
            "inferTimestamp",
            "dropFieldIfAllNull",
            "writeNonAsciiCharacterAsCodePoint",
            "nanValue",
            "positiveInf",
            "negativeInf",
            "unescapedQuoteHandling",
            "charToEscapeQuoteEscaping",
            "singleVariantColumn");

    private final Invocation call;
    private final Map<String, String> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    Options(Invocation call, int index) {
        this.call = call;
        if (index < call.count()) {
            if (call.kind(index) != Kind.MAP || call.argument(index).constant() == null) {
                throw Condition.INVALID_OPTIONS.error(
                        "The options of `" + call.name() + "` must be a constant map of strings.");
            }
            if (call.constant(index, new MapType(STRING, STRING)).getObject(0) instanceof Map<?, ?> given) {
                given.forEach((key, value) -> values.put((String) key, String.valueOf(value)));
            }
        }
        for (String key : UNSUPPORTED) {
            if (values.containsKey(key)) {
                throw Condition.UNSUPPORTED_FEATURE.error(
                        "The option " + key + " of `" + call.name() + "` is not supported.");
            }
        }
    }

    String text(String key, String otherwise) {
        return values.getOrDefault(key, otherwise);
    }

    boolean flag(String key, boolean otherwise) {
        String value = text(key, String.valueOf(otherwise));
        if (!value.equalsIgnoreCase("true") && !value.equalsIgnoreCase("false")) {
            throw invalid(key, "true or false");
        }
        return Boolean.parseBoolean(value);
    }

    /** The empty string gives the character 0. */
    char character(String key, char otherwise) {
        String value = text(key, String.valueOf(otherwise));
        if (value.length() > 1) {
            throw invalid(key, "one character");
        }
        return value.isEmpty() ? 0 : value.charAt(0);
    }

    ZoneId zone() {
        try {
            return values.containsKey("timeZone")
                    ? WallClock.zoneNamed(text("timeZone", ""))
                    : call.context().zone();
        } catch (DateTimeException e) {
            throw invalid("timeZone", "a time zone");
        }
    }

    /** The pattern that is given for a DATE, TIMESTAMP or TIMESTAMP_NTZ. */
    @Nullable
    String pattern(Kind kind) {
        return switch (kind) {
            case DATE -> values.get("dateFormat");
            case TIMESTAMP -> values.get("timestampFormat");
            case TIMESTAMP_NTZ -> values.get("timestampNTZFormat");
            default -> null;
        };
    }

    SkepException invalid(String key, String wanted) {
        return Condition.INVALID_OPTIONS.error("The option " + key + " of `" + call.name() + "` must be " + wanted
                + ", not '" + values.get(key) + "'.");
    }
}
