package dev.skep.engine.config;

import dev.skep.engine.error.Condition;
import dev.skep.engine.error.SkepException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the numbers, sizes and times that settings hold. */
public final class Quantities {
    private static final Pattern AMOUNT = Pattern.compile("(\\d{1,15})\\s*([a-z]*)");

    private Quantities() {}

    public static SkepException invalid(String key, String value, String expected) {
        return Condition.INVALID_CONF_VALUE.error(
                "The value '" + value + "' of " + key + " is invalid. It should be " + expected + ".");
    }

    public static boolean flag(String key, String value) {
        return oneOf(key, value, List.of("TRUE", "FALSE")).equals("TRUE");
    }

    /** The choice, all of which are in upper case, that the value spells in any case. */
    public static String oneOf(String key, String value, List<String> choices) {
        String choice = value.strip().toUpperCase(Locale.ROOT);
        if (!choices.contains(choice)) {
            throw invalid(key, value, "one of " + String.join(", ", choices));
        }
        return choice;
    }

    public static long count(String key, String value, long least, long most) {
        String text = value.strip();
        if (!text.matches("-?\\d{1,18}") || Long.parseLong(text) < least || Long.parseLong(text) > most) {
            throw invalid(key, value, "a whole number from " + least + " to " + most);
        }
        return Long.parseLong(text);
    }

    public static long bytes(String key, String value) {
        Matcher parts = AMOUNT.matcher(value.strip().toLowerCase(Locale.ROOT));
        int unit = parts.matches()
                ? List.of("", "k", "m", "g", "t").indexOf(parts.group(2).replaceFirst("i?b$", ""))
                : -1;
        long amount = unit < 0 ? 0 : Long.parseLong(parts.group(1));
        if (amount == 0 || amount > Long.MAX_VALUE >> (10 * unit)) {
            throw invalid(key, value, "a size, such as 512m or 2g");
        }
        return amount << (10 * unit);
    }

    public static Duration duration(String key, String value) {
        Matcher parts = AMOUNT.matcher(value.strip().toLowerCase(Locale.ROOT));
        if (parts.matches() && parts.group(1).length() <= 9) {
            long amount = Long.parseLong(parts.group(1));
            Duration duration = switch (parts.group(2)) {
                case "ms" -> Duration.ofMillis(amount);
                case "s" -> Duration.ofSeconds(amount);
                case "m", "min" -> Duration.ofMinutes(amount);
                case "h" -> Duration.ofHours(amount);
                case "d" -> Duration.ofDays(amount);
                default -> amount == 0 ? Duration.ZERO : null;
            };
            if (duration != null) {
                return duration;
            }
        }
        throw invalid(key, value, "a time with its unit, such as 500ms, 30s, 15m, 1h or 7d");
    }
}
