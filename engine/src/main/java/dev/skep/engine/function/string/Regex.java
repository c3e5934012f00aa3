package dev.skep.engine.function.string;

import dev.skep.engine.function.Row;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A user's regular expression, whose matching can be stopped wherever it might take long. */
final class Regex {
    private static final double QUICK_STEPS = 1e8;

    /** What may repeat a group, and so take exponential time. Under the flag x, space or a comment may come between. */
    private static final Pattern AFTER_GROUP = Pattern.compile("\\)[*+{#\\s\\\\]");

    private final Pattern pattern;

    /** Texts up to this length are matched unwatched, which is faster. */
    private final int quickLength;

    Regex(String text) {
        pattern = Pattern.compile(text);
        // Each repetition may be tried at each length, each choice both ways, and the whole from each start.
        long repetitions =
                text.chars().filter(c -> c == '*' || c == '+' || c == '{').count();
        double choices = (double) text.chars().filter(c -> c == '?' || c == '|').count();
        quickLength = AFTER_GROUP.matcher(text).find()
                ? 0
                : (int) Math.pow(QUICK_STEPS / text.length() / Math.pow(2, choices), 1.0 / (repetitions + 1));
    }

    /** Of the row's first argument. */
    Matcher matcher(Row row) {
        return matcher(row.getString(0), row);
    }

    Matcher matcher(String text, Row row) {
        return pattern.matcher(subject(text, row));
    }

    String[] split(String text, int limit, Row row) {
        return pattern.split(subject(text, row), limit);
    }

    private CharSequence subject(String text, Row row) {
        return text.length() <= quickLength ? text : row.checkpoint().watching(text);
    }
}
