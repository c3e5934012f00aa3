package dev.skep.engine.function.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skep.connector.DataType;
import dev.skep.connector.DataType.IntervalType;
import dev.skep.connector.DataType.IntervalUnit;
import dev.skep.engine.error.SkepException;
import dev.skep.engine.vector.LongBuilder;
import dev.skep.engine.vector.VectorBuilder;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads an interval's fields, bare or within a literal such as {@code INTERVAL '1-2' YEAR TO MONTH}. */
final class IntervalParser extends TrimmingParser {
    private static final Pattern LITERAL =
            Pattern.compile("(?i)interval\\s+([+-]?)'([^']*)'\\s+(\\w+)(?:\\s+to\\s+(\\w+))?");

    private final DataType type;

    IntervalParser(DataType type) {
        this.type = type;
    }

    @Override
    boolean parse(byte[] data, int from, int end, VectorBuilder out) {
        String text = new String(data, from, end - from, UTF_8);
        try {
            if (type instanceof IntervalType interval) {
                ((LongBuilder) out).appendLong(amount(text, interval));
            } else {
                out.appendObject(Intervals.calendar(text));
            }
            return true;
        } catch (SkepException | IllegalArgumentException e) {
            return false;
        }
    }

    private static long amount(String text, IntervalType type) {
        Matcher literal = LITERAL.matcher(text);
        if (!literal.matches()) {
            return Intervals.fields(text, type);
        }
        IntervalUnit start = IntervalUnit.valueOf(literal.group(3).toUpperCase(Locale.ROOT));
        IntervalUnit end = literal.group(4) == null
                ? start
                : IntervalUnit.valueOf(literal.group(4).toUpperCase(Locale.ROOT));
        if (!type.equals(new IntervalType(start, end))) {
            throw Intervals.invalid(text, "its fields are not those of " + type);
        }
        long amount = Intervals.fields(literal.group(2), type);
        return literal.group(1).equals("-") ? -amount : amount;
    }
}
