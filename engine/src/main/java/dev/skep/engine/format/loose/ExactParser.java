package dev.skep.engine.format.loose;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.skep.connector.DataType;
import dev.skep.connector.DataType.BoundedString;
import dev.skep.connector.DataType.DecimalType;
import dev.skep.connector.DataType.Kind;
import dev.skep.engine.format.lines.MalformedRows;
import dev.skep.engine.function.Coercion;
import dev.skep.engine.function.value.Dates;
import dev.skep.engine.function.value.TextParser;
import dev.skep.engine.vector.BytesBuilder;
import dev.skep.engine.vector.LongBuilder;
import dev.skep.engine.vector.VectorBuilder;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.stream.Collectors;

/** Reads a column's values as one type, and refuses what it would have to round, cut or guess. For one thread. */
final class ExactParser {
    private static final int LONGEST_NUMBER = 1000;

    private final DataType type;
    private final ValueSurvey survey;
    private final LooseOptions options;
    private final TextParser cast;

    ExactParser(DataType type, ValueSurvey survey, LooseOptions options) {
        this.type = type;
        this.survey = survey;
        this.options = options;
        cast = TextParser.of(Coercion.unbounded(type), options.zone);
    }

    /** Appends the value or, for a blank that is no string, NULL. Returns false if it does not fit. */
    boolean append(String field, VectorBuilder out) {
        if (type instanceof BoundedString bounded
                && field.stripTrailing().codePoints().count() > bounded.length()) {
            return false;
        }
        if (out instanceof BytesBuilder strings) {
            strings.appendString(field);
            return true;
        }
        String value = ValueSurvey.trimmed(field);
        if (value.isEmpty()) {
            out.appendNull();
            return true;
        }
        if (type.kind().isNumeric()) {
            String number = WrittenNumber.usual(value, options.decimalSeparator);
            return number != null && appendNumber(number, out);
        }
        return Dates.isDateTime(type.kind()) ? appendDate(value, (LongBuilder) out) : cast(value, out);
    }

    /** For a numeric type, and a text whose decimal separator is not known to be a comma. */
    boolean appendNumber(String value, VectorBuilder out) {
        WrittenNumber form = WrittenNumber.of(value);
        String plain = switch (form) {
            case PLAIN -> survey.isInDoubt(value) ? null : value;
            case FLOATING -> value;
            case GROUPED -> value.replace(",", "");
            case EITHER -> survey.groupsByComma() ? value.replace(",", "") : null;
            default -> null;
        };
        if (plain == null || plain.length() > LONGEST_NUMBER) {
            return false;
        }
        boolean named = Character.isLetter(plain.charAt(plain.length() - 1));
        if (type.kind() == Kind.FLOAT || type.kind() == Kind.DOUBLE) {
            boolean mayOverflow = !named && (form == WrittenNumber.FLOATING || plain.length() > 38);
            return !(mayOverflow
                            && Double.isInfinite(
                                    type.kind() == Kind.FLOAT ? Float.parseFloat(plain) : Double.parseDouble(plain)))
                    && cast(plain, out);
        }
        int scale = type instanceof DecimalType decimal ? decimal.scale() : 0;
        int point = plain.indexOf('.');
        if (form != WrittenNumber.FLOATING && (point < 0 || (scale > 0 && plain.length() - point - 1 <= scale))) {
            return cast(plain, out);
        }
        BigDecimal exact = named ? null : new BigDecimal(plain).stripTrailingZeros();
        // A spreadsheet's 1.23457E+15 is a long id that has lost its last digits.
        return exact != null
                && exact.scale() <= scale
                && !(form == WrittenNumber.FLOATING && exact.precision() >= 5 && exact.scale() <= -5)
                && cast(exact.toPlainString(), out);
    }

    private boolean appendDate(String value, LongBuilder out) {
        Long patterned = type.kind() == Kind.DATE ? null : survey.byPattern(Kind.TIMESTAMP, type, value);
        patterned = patterned != null ? patterned : survey.byPattern(Kind.DATE, type, value);
        if (patterned != null) {
            out.appendLong(patterned);
            return true;
        }
        WrittenDate written = WrittenDate.of(value);
        WrittenDate date = written == null ? null : survey.settle(written);
        if (date == null || !date.isValid()) {
            return false;
        }
        if (type.kind() != Kind.DATE) {
            return (type.kind() == Kind.TIMESTAMP || date.zone().isEmpty()) && cast(date.iso(), out);
        }
        if (date.isMidnight()) {
            out.appendLong(LocalDate.of(date.year(), date.month(), date.day()).toEpochDay());
        }
        return date.isMidnight();
    }

    private boolean cast(String value, VectorBuilder out) {
        byte[] bytes = value.getBytes(UTF_8);
        return cast.append(bytes, 0, bytes.length, out);
    }

    /** A sentence or two, after a space, on why the value does not fit and what settles it. */
    String advice(String field, String column) {
        String value = ValueSurvey.trimmed(field);
        String asText = "schema => '`" + column.replace("`", "``").replace("'", "\\'") + "` STRING'";
        if (type.kind() == Kind.STRING) {
            return " Widen the column, or cut the value with substr.";
        }
        WrittenNumber form = type.kind().isNumeric() && !value.isEmpty()
                ? WrittenNumber.of(requireNonNull(WrittenNumber.usual(value, '.')))
                : WrittenNumber.NONE;
        if (options.decimalSeparator == 0
                && (form == WrittenNumber.DECIMAL_COMMA
                        || (form == WrittenNumber.PLAIN && survey.isInDoubt(value))
                        || (form == WrittenNumber.EITHER && !survey.groupsByComma()))) {
            return " If a comma is the decimal separator, add decimalSeparator => ','; if a point is, add"
                    + " decimalSeparator => '.'; to keep it as text, add " + asText + ".";
        }
        if (form != WrittenNumber.NONE) {
            return " It would lose digits, or is out of range, or does not follow decimalSeparator. Widen the column, or round or"
                    + " CAST the value in the query.";
        }
        String hint = " If it stands for NULL, add nullValue => " + MalformedRows.shown(value)
                + "; otherwise mend it, or convert the column in the query.";
        if (!Dates.isDateTime(type.kind())) {
            return hint;
        }
        WrittenDate written = WrittenDate.of(value);
        WrittenDate date = written == null ? null : survey.settle(written);
        if (written == null) {
            return " Give its pattern as " + (type.kind() == Kind.DATE ? "dateFormat" : "timestampFormat") + "." + hint;
        }
        if (date != null && date.isValid()) {
            return " It would lose its " + (type.kind() == Kind.DATE ? "time of day" : "zone")
                    + ". CAST it in the query.";
        }
        return (date != null
                        ? " It does not follow dateFormat."
                        : written.shortYear() ? " Its year is ambiguous." : " The order of day and month is ambiguous.")
                + written.patterns(value).stream()
                        .map(pattern -> "dateFormat => '" + pattern + "'")
                        .collect(Collectors.joining(" or ", " Add ", "; to keep it as text, add " + asText + "."));
    }
}
