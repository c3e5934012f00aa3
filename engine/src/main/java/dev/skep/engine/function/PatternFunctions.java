package dev.skep.engine.function;

import static dev.skep.connector.DataType.BOOLEAN;
import static dev.skep.connector.DataType.INT;
import static dev.skep.connector.DataType.STRING;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skep.connector.DataType;
import dev.skep.connector.DataType.ArrayType;
import dev.skep.engine.error.Condition;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;

/** LIKE, and functions of Java's regular expressions. */
final class PatternFunctions {
    static final Family<BoundScalar> FAMILY = new Family<BoundScalar>("pattern")
            .define(
                    "like ilike",
                    "str, pattern[, escape]",
                    "Whether a string matches a pattern of % and _. `ilike` ignores case.",
                    PatternFunctions::like)
            .define(
                    "rlike regexp regexp_like",
                    "str, regexp",
                    "Whether part of a string matches.",
                    call -> regex(
                            call.takes(STRING),
                            BOOLEAN,
                            (pattern, row) -> pattern.matcher(row.getString(0)).find()))
            .define(
                    "split",
                    "str, regexp[, limit]",
                    "The parts of a string between matches.",
                    call -> regex(call.takes(STRING, STRING, INT), new ArrayType(STRING), PatternFunctions::split))
            .define(
                    "regexp_extract",
                    "str, regexp[, group]",
                    "A group of the first match, by default group 1, or the empty string.",
                    call -> regex(call.takes(STRING, STRING, INT), STRING, PatternFunctions::extract))
            .define(
                    "regexp_replace",
                    "str, regexp, replacement[, pos]",
                    "A string with each match from a position on replaced.",
                    call -> regex(call.takes(STRING, STRING, STRING, INT), STRING, PatternFunctions::replace));

    private PatternFunctions() {}

    private static BoundScalar like(Invocation call) {
        String escape =
                call.count() > 2 ? String.valueOf(call.constant(2, STRING).getObject(0)) : "\\";
        if (escape.codePointCount(0, escape.length()) != 1) {
            throw Condition.INVALID_ESCAPE_CHAR.error(
                    "The escape of LIKE must be one character, not '" + escape + "'.");
        }
        boolean ignoresCase = call.name().equals("ilike");
        return call.takes(STRING).returns(BOOLEAN, () -> {
            Compiled<LikePattern> patterns = new Compiled<>(
                    text -> new LikePattern(ignoresCase ? text.toLowerCase(Locale.ROOT) : text, escape.codePointAt(0)));
            return Kernels.toLong(BOOLEAN, row -> {
                if (!ignoresCase) {
                    return patterns.of(row, 1).matches(row.data(0), row.start(0), row.end(0)) ? 1 : 0;
                }
                byte[] lower = row.getString(0).toLowerCase(Locale.ROOT).getBytes(UTF_8);
                return patterns.of(row, 1).matches(lower, 0, lower.length) ? 1 : 0;
            });
        });
    }

    /** The second argument is the regular expression. */
    private static BoundScalar regex(Invocation call, DataType type, BiFunction<Pattern, Row, Object> function) {
        return call.returns(type, () -> {
            Compiled<Pattern> patterns = new Compiled<>(Pattern::compile);
            return Kernels.perValue(type, row -> {
                try {
                    return function.apply(patterns.of(row, 1), row);
                } catch (PatternSyntaxException e) {
                    throw Condition.INVALID_PARAMETER_VALUE.subclassError(
                            "PATTERN",
                            "The pattern " + row.describe(1) + " of `" + call.name() + "` is invalid: "
                                    + e.getDescription() + ".");
                } catch (StackOverflowError e) {
                    // The JDK recurses for each repetition of a group, and has no limit that could be tested first.
                    throw Condition.LIMIT_EXCEEDED.error("The pattern " + row.describe(1)
                            + " repeats a group too often for a string of " + row.length(0) + " bytes.");
                }
            });
        });
    }

    private static List<String> split(Pattern pattern, Row row) {
        int limit = row.count() > 2 && row.getLong(2) > 0 ? (int) row.getLong(2) : -1;
        String text = row.getString(0);
        if (row.length(1) > 0 || text.isEmpty()) {
            return List.of(pattern.split(text, limit));
        }
        List<String> characters =
                text.codePoints().mapToObj(Character::toString).toList();
        int last = (limit < 0 ? characters.size() : Math.min(limit, characters.size())) - 1;
        return Stream.concat(
                        characters.stream().limit(last),
                        Stream.of(String.join("", characters.subList(last, characters.size()))))
                .toList();
    }

    private static String extract(Pattern pattern, Row row) {
        Matcher matcher = pattern.matcher(row.getString(0));
        if (!matcher.find()) {
            return "";
        }
        int group = row.count() > 2 ? (int) row.getLong(2) : 1;
        if (group < 0 || group > matcher.groupCount()) {
            throw Condition.INVALID_PARAMETER_VALUE.subclassError(
                    "REGEX_GROUP_INDEX", "The pattern " + row.describe(1) + " has no group " + group + ".");
        }
        return Objects.requireNonNullElse(matcher.group(group), "");
    }

    private static String replace(Pattern pattern, Row row) {
        String text = row.getString(0);
        long from = row.count() > 3 ? row.getLong(3) - 1 : 0;
        if (from > 0 && from >= text.length()) {
            return text;
        }
        try {
            Matcher matcher = pattern.matcher(text).region((int) from, text.length());
            StringBuilder result = new StringBuilder();
            while (matcher.find()) {
                matcher.appendReplacement(result, row.getString(2));
            }
            return matcher.appendTail(result).toString();
        } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
            throw Condition.INVALID_PARAMETER_VALUE.error("`regexp_replace` cannot use the replacement "
                    + row.describe(2) + " from position " + (from + 1) + ": " + e.getMessage() + ".");
        }
    }
}
