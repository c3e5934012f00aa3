package dev.skep.engine.format.loose;

import dev.skep.connector.DataType;
import dev.skep.connector.DataType.DecimalType;
import dev.skep.connector.DataType.Kind;
import dev.skep.engine.error.Condition;
import dev.skep.engine.format.lines.MalformedRows;
import dev.skep.engine.function.value.DateTimePattern;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What all the values of one column show: a type that loses nothing, and how its numbers and dates are written. */
final class ValueSurvey {
    private static final int DOUBLE_DIGITS = 15;
    private static final int PRINTED_DOUBLE_DIGITS = 17;
    private static final int ORDINARY_SCALE = 4;
    private static final int PHONE_NUMBER_DIGITS = 7;

    /** With this many more words than numbers or dates, a column is plainly text. */
    private static final int PLAINLY_TEXT = 50;

    private static final Pattern AMOUNT =
            Pattern.compile("[+-]?\\p{Sc}\\h?-?\\d[\\d.,]*|[+-]?\\d[\\d.,]*\\h?[\\p{Sc}%]");

    private final LooseOptions options;
    private final Map<Kind, DateTimePattern> patterns = new EnumMap<>(Kind.class);
    private boolean unpatterned;
    private long typedValues;
    private long strayValues;
    private boolean amounts;
    private String firstStray = "";
    private String firstStrayPlace = "";

    /** Whether a value is such that no type but STRING would keep it. */
    private boolean text;

    private boolean numbers;
    private boolean booleans;
    private boolean dates;
    private boolean times;

    private boolean floating;
    private boolean bareExponents;
    private boolean pastLong;
    private boolean pastDouble;
    private int wholeDigits;
    private int scale;
    private boolean decimalPoint;
    private boolean decimalComma;
    private boolean commaGroups;
    private boolean pointInDoubt;
    private boolean dayFirst;
    private boolean monthFirst;

    ValueSurvey(LooseOptions options) {
        this.options = options;
        for (Kind kind : List.of(Kind.DATE, Kind.TIMESTAMP)) {
            String pattern = options.given.pattern(kind);
            if (pattern != null) {
                patterns.put(kind, DateTimePattern.forParsing(pattern));
            }
        }
    }

    /** A field of a CSV file, which is not NULL. */
    void observeField(String field, Supplier<String> place) {
        if (text) {
            return;
        }
        String value = trimmed(field);
        if (value.isEmpty()) {
            return;
        }
        typedValues++;
        if (observePatterned(value)) {
            return;
        }
        String number = WrittenNumber.usual(value, options.decimalSeparator);
        if (number != null && observeNumber(number)) {
            return;
        }
        if (value.equalsIgnoreCase("true") || value.equalsIgnoreCase("false")) {
            observeBoolean();
        } else if (!observeDate(value)) {
            typedValues--;
            observeStray(value, place);
        }
    }

    /** A string of a JSON file, which is a date or else text. */
    void observeString(String value, Supplier<String> place) {
        if (text || value.isEmpty()) {
            return;
        }
        if (observePatterned(value) || observeDate(value)) {
            typedValues++;
        } else {
            observeStray(value, place);
        }
    }

    /** A number of a JSON file. */
    void observeToken(String value) {
        typedValues++;
        boolean known = observeNumber(value);
        text |= !known;
    }

    private void observeStray(String value, Supplier<String> place) {
        if (strayValues++ == 0) {
            firstStray = value;
            firstStrayPlace = place.get();
            amounts = AMOUNT.matcher(value).matches();
        }
        text = !amounts && strayValues > typedValues + PLAINLY_TEXT;
    }

    /** Warns if a column of mostly numbers or dates is a STRING for the sake of some of its values. */
    void warnOfStrays(String column) {
        if (options.infersTypes && !text && strayValues > 0 && (amounts || typedValues >= strayValues)) {
            options.warnings.add(
                    Condition.COLUMN_READ_AS_TEXT,
                    "At " + firstStrayPlace + ", the value " + MalformedRows.shown(firstStray) + " makes column `"
                            + column
                            + "` a STRING. If it stands for NULL, add nullValue; to choose the column's type, add schema.",
                    1);
        }
    }

    void observeBoolean() {
        booleans = true;
    }

    /** Returns false if the text is no number. */
    private boolean observeNumber(String value) {
        WrittenNumber form = WrittenNumber.of(value);
        if (form == WrittenNumber.NONE || (form == WrittenNumber.DECIMAL_COMMA && options.decimalSeparator == '.')) {
            return false;
        }
        numbers = true;
        unpatterned = true;
        BigDecimal exact = form == WrittenNumber.FLOATING ? ordinary(value) : null;
        if (exact != null) {
            measure(exact.toPlainString());
        } else if (form == WrittenNumber.FLOATING) {
            boolean bare = value.matches("\\d+[eE]\\d+");
            bareExponents |= bare;
            floating |= !bare;
            text |= Character.isDigit(value.charAt(value.length() - 1)) && Double.isInfinite(Double.parseDouble(value));
        } else if (form == WrittenNumber.DECIMAL_COMMA) {
            decimalComma = true;
            measure(value.replaceAll("[^\\d,]", "").replace(',', '.'));
        } else {
            commaGroups |= form == WrittenNumber.GROUPED;
            measure(form == WrittenNumber.PLAIN ? value : value.replace(",", ""));
        }
        return true;
    }

    /** An amount that a spreadsheet merely showed with an exponent, such as 1.2345E+03; null for any other. */
    private static @Nullable BigDecimal ordinary(String floating) {
        if (floating.indexOf('.') < 0 || floating.length() > 2 * DOUBLE_DIGITS) {
            return null;
        }
        BigDecimal number = new BigDecimal(floating).stripTrailingZeros();
        return Math.abs(number.scale()) <= ORDINARY_SCALE ? number : null;
    }

    private void measure(String plain) {
        int first = plain.charAt(0) == '-' || plain.charAt(0) == '+' ? 1 : 0;
        int point = plain.indexOf('.');
        int whole = (point < 0 ? plain.length() : point) - first;
        int fraction = point < 0 ? 0 : plain.length() - point - 1;
        // As numbers, codes such as 007 and +4722334455 would lose their start.
        text |= (whole > 1 && plain.charAt(first) == '0')
                || (plain.charAt(0) == '+' && point < 0 && whole >= PHONE_NUMBER_DIGITS);
        wholeDigits = Math.max(wholeDigits, whole);
        scale = Math.max(scale, fraction);
        decimalPoint |= fraction > 0 && !WrittenNumber.mayGroupByPoint(plain);
        if (whole + fraction > DOUBLE_DIGITS && whole + fraction < 1000) {
            BigDecimal number = new BigDecimal(plain);
            pastLong |= number.toBigInteger().bitLength() >= Long.SIZE;
            pastDouble |= point < 0 || number.stripTrailingZeros().precision() > PRINTED_DOUBLE_DIGITS;
        }
        text |= whole + fraction >= 1000;
    }

    private boolean observePatterned(String value) {
        for (Kind kind : patterns.keySet()) {
            DataType type = kind == Kind.DATE ? DataType.DATE : DataType.TIMESTAMP;
            if (byPattern(kind, type, value) != null) {
                // Under a pattern such as yyyyMMdd, this may yet be a column of numbers.
                boolean before = unpatterned;
                boolean alsoNumber = WrittenNumber.of(value) == WrittenNumber.PLAIN && observeNumber(value);
                unpatterned = before;
                dates |= !alsoNumber;
                times |= kind == Kind.TIMESTAMP;
                return true;
            }
        }
        return false;
    }

    /** The long of a value that the option for this kind's format reads. */
    @Nullable
    Long byPattern(Kind kind, DataType type, String value) {
        DateTimePattern pattern = patterns.get(kind);
        try {
            return pattern == null ? null : pattern.parse(type, value, options.zone);
        } catch (DateTimeException e) {
            return null;
        }
    }

    /** Returns false if the text is no date that a column could hold. */
    private boolean observeDate(String value) {
        WrittenDate date = WrittenDate.of(value);
        if (date == null || date.isTooFine()) {
            return false;
        }
        dates = true;
        times |= !date.time().isEmpty();
        dayFirst |= !date.fixed() && !date.swapped().isValid();
        monthFirst |= !date.fixed() && !date.isValid();
        return true;
    }

    /** Whether any value was more than blank. */
    boolean hasValues() {
        return text || strayValues > 0 || numbers || booleans || dates;
    }

    /** An ambiguous column gets the type that it seems to have, so that reading it gives the error. */
    DataType type() {
        if (!options.infersTypes || text || strayValues > 0 || (booleans ? numbers || dates : numbers == dates)) {
            return DataType.STRING;
        }
        if (booleans) {
            return DataType.BOOLEAN;
        }
        return dates || !unpatterned ? (times ? DataType.TIMESTAMP : DataType.DATE) : numberType();
    }

    private DataType numberType() {
        if (bareExponents && !floating && scale == 0) {
            return DataType.STRING;
        }
        int digits = wholeDigits + scale;
        if (floating || bareExponents || digits > DecimalType.MAX_PRECISION) {
            return pastDouble ? DataType.STRING : DataType.DOUBLE;
        }
        if (scale == 0 && !pastLong) {
            return DataType.BIGINT;
        }
        return new DecimalType(
                digits > DecimalType.MAX_LONG_PRECISION ? DecimalType.MAX_PRECISION : DecimalType.MAX_LONG_PRECISION,
                scale);
    }

    /** Lets the columns of a table settle each other's numbers. Points may mark thousands beside decimal commas or semicolons. */
    static void compare(List<ValueSurvey> columns, boolean semicolons) {
        List<ValueSurvey> numeric = columns.stream()
                .filter(column -> !column.text && !column.decimalComma)
                .toList();
        boolean commaGroups = numeric.stream().anyMatch(column -> column.commaGroups);
        boolean decimalPoint = commaGroups || numeric.stream().anyMatch(column -> column.decimalPoint);
        boolean decimalComma =
                columns.stream().anyMatch(column -> column.decimalComma && !column.text && column.strayValues == 0);
        for (ValueSurvey column : columns) {
            column.commaGroups |= commaGroups;
            column.pointInDoubt = column.options.decimalSeparator == 0
                    && (decimalComma ? !column.decimalPoint : semicolons && !decimalPoint);
        }
    }

    /** Whether the comma of {@code 1,234} is known to mark thousands. */
    boolean groupsByComma() {
        return options.decimalSeparator == '.' || ((decimalPoint || commaGroups) && !decimalComma);
    }

    /** Whether nothing settles what the point of this plain number means. */
    boolean isInDoubt(String plain) {
        return pointInDoubt && WrittenNumber.mayGroupByPoint(plain);
    }

    /** The date with its day and month in their places, or null if neither an option nor other values settle that. */
    @Nullable
    WrittenDate settle(WrittenDate date) {
        String pattern = options.given.pattern(
                options.given.has("timestampFormat") && !date.time().isEmpty() ? Kind.TIMESTAMP : Kind.DATE);
        if (pattern != null && !pattern.startsWith("y") && pattern.contains("d") && pattern.contains("M")) {
            return date.fixed() || pattern.indexOf('d') < pattern.indexOf('M') ? date : date.swapped();
        }
        if (date.shortYear()) {
            return null;
        }
        if (date.fixed() || date.day() == date.month()) {
            return date;
        }
        return dayFirst == monthFirst ? null : dayFirst ? date : date.swapped();
    }

    /** Without white space around it, of which spreadsheets also write the kind that does not break. */
    static String trimmed(String value) {
        int from = 0;
        int to = value.length();
        while (from < to && isSpace(value.charAt(from))) {
            from++;
        }
        while (from < to && isSpace(value.charAt(to - 1))) {
            to--;
        }
        return value.substring(from, to);
    }

    private static boolean isSpace(char character) {
        return character <= ' ' || character == '\u00A0' || character == '\u202F';
    }
}
