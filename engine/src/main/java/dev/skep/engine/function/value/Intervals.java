package dev.skep.engine.function.value;

import static dev.skep.engine.function.value.Dates.MICROS_PER_DAY;
import static dev.skep.engine.function.value.Dates.MICROS_PER_HOUR;
import static dev.skep.engine.function.value.Dates.MICROS_PER_MINUTE;
import static dev.skep.engine.vector.LongValues.MICROS_PER_SECOND;

import dev.skep.connector.DataType;
import dev.skep.connector.DataType.IntervalType;
import dev.skep.connector.DataType.IntervalUnit;
import dev.skep.connector.DataType.Kind;
import dev.skep.engine.error.Condition;
import dev.skep.engine.error.SkepException;
import dev.skep.engine.vector.LongValues;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The text of intervals. An interval's amount is its months or its microseconds. */
public final class Intervals {
    public static final IntervalType YEAR_TO_MONTH = new IntervalType(IntervalUnit.YEAR, IntervalUnit.MONTH);
    public static final IntervalType DAY_TO_SECOND = new IntervalType(IntervalUnit.DAY, IntervalUnit.SECOND);
    public static final IntervalType DAYS = new IntervalType(IntervalUnit.DAY, IntervalUnit.DAY);

    private static final List<IntervalUnit> UNITS = List.of(IntervalUnit.values());
    private static final Pattern TERM =
            Pattern.compile("\\s*([+-]?)\\s*(\\d{1,30}(?:\\.\\d{0,9})?|\\.\\d{1,9})\\s+([a-z]+?)s?(?:\\s+|$)");

    private record Term(IntervalUnit unit, BigDecimal amount) {}

    private Intervals() {}

    /** The type with all fields of an interval type's kind. */
    public static IntervalType widest(DataType interval) {
        return interval.kind() == Kind.YEAR_MONTH_INTERVAL ? YEAR_TO_MONTH : DAY_TO_SECOND;
    }

    /** The amount that one of this unit stands for. */
    public static long amountOf(IntervalUnit unit) {
        return switch (unit) {
            case YEAR -> 12;
            case MONTH -> 1;
            case DAY -> MICROS_PER_DAY;
            case HOUR -> MICROS_PER_HOUR;
            case MINUTE -> MICROS_PER_MINUTE;
            case SECOND -> MICROS_PER_SECOND;
        };
    }

    /** A literal such as {@code INTERVAL '1 02:03' DAY TO MINUTE}, from the text between its quotes. */
    public static TypedValue literal(String text, IntervalUnit start, IntervalUnit end, boolean negated) {
        IntervalType type = new IntervalType(start, end);
        if (start.compareTo(end) > 0 || new IntervalType(start, start).kind() != type.kind()) {
            throw invalid(text, "there is no type " + type);
        }
        long amount = fields(text.trim(), type);
        return new TypedValue(type, LongValues.decode(type, negated ? -amount : amount));
    }

    /** A literal of numbers and units, such as {@code 1 day -2.5 seconds}. Its type spans the units that it names. */
    public static TypedValue literal(String text) {
        List<Term> terms = terms(text);
        List<IntervalUnit> units = terms.stream().map(Term::unit).sorted().toList();
        IntervalType type = new IntervalType(units.get(0), units.get(units.size() - 1));
        if (new IntervalType(type.start(), type.start()).kind() != type.kind()) {
            throw invalid(text, "year-month and day-time fields cannot be mixed");
        }
        return new TypedValue(type, LongValues.decode(type, sum(terms, type, text)));
    }

    /** The months, days and microseconds of a calendar interval. */
    static List<Object> calendar(String text) {
        List<Term> terms = terms(text);
        return List.of(
                (int) sum(terms, YEAR_TO_MONTH, text),
                (int) (sum(terms, DAYS, text) / MICROS_PER_DAY),
                sum(terms, new IntervalType(IntervalUnit.HOUR, IntervalUnit.SECOND), text));
    }

    static long fields(String text, IntervalType type) {
        StringBuilder pattern = new StringBuilder("([+-]?)");
        List<IntervalUnit> units = unitsOf(type);
        for (IntervalUnit unit : units) {
            pattern.append(unit == type.start() ? "(\\d{1,19}" : separatorBefore(unit) + "(\\d{1,2}");
            pattern.append(unit == IntervalUnit.SECOND ? "(?:\\.\\d{1,9})?)" : ")");
        }
        Matcher matcher = Pattern.compile(pattern.toString()).matcher(text);
        if (!matcher.matches()) {
            throw invalid(text, "it does not have the form of " + type);
        }
        List<Term> terms = new ArrayList<>();
        for (int i = 0; i < units.size(); i++) {
            BigDecimal amount =
                    new BigDecimal(matcher.group(i + 2)).multiply(BigDecimal.valueOf(amountOf(units.get(i))));
            if (i > 0 && amount.longValue() >= amountOf(units.get(i - 1))) {
                throw invalid(text, "its " + units.get(i) + " field is out of range");
            }
            terms.add(new Term(units.get(i), matcher.group(1).equals("-") ? amount.negate() : amount));
        }
        return sum(terms, type, text);
    }

    static void append(StringBuilder out, long amount, IntervalType type) {
        out.append(amount < 0 ? "INTERVAL '-" : "INTERVAL '");
        long rest = amount;
        for (IntervalUnit unit : unitsOf(type)) {
            if (unit != type.start()) {
                out.append(separatorBefore(unit));
            }
            ValueText.appendPadded(out, Math.abs(rest / amountOf(unit)), unit.compareTo(IntervalUnit.DAY) > 0 ? 2 : 1);
            rest %= amountOf(unit);
        }
        if (type.end() == IntervalUnit.SECOND) {
            ValueText.appendFraction(out, Math.abs(rest));
        }
        out.append("' ").append(type.start());
        if (type.start() != type.end()) {
            out.append(" TO ").append(type.end());
        }
    }

    static String calendarText(long months, long days, long micros) {
        long[] counts = {
            months / 12, months % 12, days, micros / MICROS_PER_HOUR, micros % MICROS_PER_HOUR / MICROS_PER_MINUTE
        };
        StringJoiner text = new StringJoiner(" ").setEmptyValue("0 seconds");
        for (int i = 0; i < counts.length; i++) {
            if (counts[i] != 0) {
                text.add(counts[i] + " " + UNITS.get(i).name().toLowerCase(Locale.ROOT) + "s");
            }
        }
        if (micros % MICROS_PER_MINUTE != 0) {
            text.add(BigDecimal.valueOf(micros % MICROS_PER_MINUTE, 6)
                            .stripTrailingZeros()
                            .toPlainString() + " seconds");
        }
        return text.toString();
    }

    static SkepException invalid(String text, String reason) {
        return Condition.INVALID_INTERVAL_FORMAT.error("Cannot read '" + text + "' as an interval: " + reason + ".");
    }

    private static List<Term> terms(String text) {
        String rest = text.trim().toLowerCase(Locale.ROOT).replaceFirst("^interval\\s", "");
        List<Term> terms = new ArrayList<>();
        Matcher term = TERM.matcher(rest);
        do {
            if (!term.lookingAt()) {
                throw invalid(text, "it must be pairs of a number and a unit");
            }
            if (term.group(2).contains(".") && !term.group(3).equals("second")) {
                throw invalid(text, "only seconds may have a fraction");
            }
            BigDecimal count = new BigDecimal(term.group(1) + term.group(2));
            terms.add(
                    switch (term.group(3)) {
                        case "week" ->
                            new Term(IntervalUnit.DAY, count.multiply(BigDecimal.valueOf(7 * MICROS_PER_DAY)));
                        case "millisecond" -> new Term(IntervalUnit.SECOND, count.movePointRight(3));
                        case "microsecond" -> new Term(IntervalUnit.SECOND, count);
                        case "year", "month", "day", "hour", "minute", "second" -> {
                            IntervalUnit unit =
                                    IntervalUnit.valueOf(term.group(3).toUpperCase(Locale.ROOT));
                            yield new Term(unit, count.multiply(BigDecimal.valueOf(amountOf(unit))));
                        }
                        default -> throw invalid(text, "`" + term.group(3) + "` is not a unit");
                    });
        } while (term.region(term.end(), rest.length()).regionStart() < rest.length());
        return terms;
    }

    /** Adds the terms whose units the type spans. */
    private static long sum(List<Term> terms, IntervalType type, String text) {
        BigInteger total = BigInteger.ZERO;
        for (Term term : terms) {
            if (unitsOf(type).contains(term.unit)) {
                total = total.add(term.amount.toBigInteger());
            }
        }
        if (total.bitLength() >= Long.SIZE - Integers.spareBits(type)) {
            throw invalid(text, "it is too large");
        }
        return total.longValue();
    }

    private static List<IntervalUnit> unitsOf(IntervalType type) {
        return UNITS.subList(UNITS.indexOf(type.start()), UNITS.indexOf(type.end()) + 1);
    }

    private static String separatorBefore(IntervalUnit unit) {
        return switch (unit) {
            case MONTH -> "-";
            case HOUR -> " ";
            default -> ":";
        };
    }
}
