package dev.skep.engine.function.string;

import static dev.skep.connector.DataType.INT;
import static dev.skep.connector.DataType.STRING;
import static dev.skep.engine.function.FunctionDoc.doc;

import dev.skep.connector.DataType.DecimalType;
import dev.skep.connector.DataType.Kind;
import dev.skep.engine.error.Condition;
import dev.skep.engine.function.BoundScalar;
import dev.skep.engine.function.Coercion;
import dev.skep.engine.function.Compiled;
import dev.skep.engine.function.EvalMode;
import dev.skep.engine.function.Family;
import dev.skep.engine.function.Invocation;
import dev.skep.engine.function.Kernels;
import dev.skep.engine.function.Row;
import dev.skep.engine.function.datetime.DateTimeFunctions;
import dev.skep.engine.function.value.Dates;
import dev.skep.engine.function.value.ValueText;
import dev.skep.engine.vector.FlatVector;
import dev.skep.engine.vector.LongVector;
import java.math.BigDecimal;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.util.IllegalFormatException;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Functions that write and read values in a format. */
public final class FormattingFunctions {
    private static final String GROUPED = "#,##0";

    /** The JDK writes no more places of a double. */
    private static final int MOST_PLACES = 340;

    private static final Pattern HUGE_WIDTH =
            Pattern.compile("(?<!%)(?:%%)*+%(?:\\d++\\$)?[-#+ 0,(<]*+(?:\\d*+\\.)?\\d{9}");

    public static final Family FAMILY = new Family("formatting")
            .scalar(
                    List.of(
                            doc(
                                    "format_string",
                                    "format[, expr, ...]",
                                    "Values written in a format of Java's `printf`.",
                                    "format_string('%s-%04d', 'shop', 7)",
                                    "shop-0007"),
                            doc(
                                    "printf",
                                    "format[, expr, ...]",
                                    "Another name for `format_string`.",
                                    "printf('%d%%', 15)",
                                    "15%")),
                    FormattingFunctions::printf)
            .scalar(
                    doc(
                            "format_number",
                            "number, placesOrPattern",
                            "A number with its thousands grouped and so many places, or in a pattern such as `#,##0.0`.",
                            "format_number(1234567.891, 1)",
                            "1,234,567.9"),
                    FormattingFunctions::formatNumber)
            .scalar(
                    List.of(
                            doc(
                                    "to_char",
                                    "expr, format",
                                    "A number in a format such as `S9,990.00`, a time in a pattern, or a binary in `hex`, `base64` or `utf-8`.",
                                    "to_char(1250.5, '9,990.00')",
                                    "1,250.50"),
                            doc(
                                            "to_varchar",
                                            "expr, format",
                                            "Another name for `to_char`.",
                                            "to_varchar(DATE '2030-05-17', 'MM/yyyy')",
                                            "05/2030")
                                    .shownAs("to_char")),
                    FormattingFunctions::toChar)
            .scalar(
                    doc(
                            "to_number",
                            "str, format",
                            "The decimal that text spells in a format such as `S9,990.00`.",
                            "to_number('$1,250.50', '$9,990.00')",
                            "1250.50"),
                    FormattingFunctions::toNumber)
            .scalar(
                    doc(
                            "try_to_number",
                            "str, format",
                            "As `to_number`, but NULL for text that does not match.",
                            "try_to_number('free', '990.00')",
                            "NULL"),
                    call -> toNumber(call.trying()));

    private FormattingFunctions() {}

    private static BoundScalar printf(Invocation call) {
        return call.takesAt(0, STRING).returns(STRING, () -> {
            Compiled<String> formats = new Compiled<>(FormattingFunctions::checkWidths);
            ValueText text = new ValueText(call.context().zone());
            return Kernels.everyRow(STRING, (row, out) -> {
                try {
                    out.appendObject(
                            row.isNull(0)
                                    ? null
                                    : String.format(
                                            Locale.US,
                                            formats.of(row, 0),
                                            IntStream.range(1, row.count())
                                                    .mapToObj(i -> printable(row, i, text))
                                                    .toArray()));
                } catch (IllegalFormatException e) {
                    throw call.invalid(
                            "FORMAT",
                            "cannot write its arguments in the format " + row.describe(0) + ": " + e.getMessage());
                }
            });
        });
    }

    private static String checkWidths(String format) {
        if (HUGE_WIDTH.matcher(format).find()) {
            throw Condition.LIMIT_EXCEEDED.error("A width in the format '" + format + "' has more than 8 digits.");
        }
        return format;
    }

    /** Like Spark, this passes dates, timestamps and intervals as the numbers that stand for them. */
    private static @Nullable Object printable(Row row, int argument, ValueText text) {
        FlatVector values = row.base(argument);
        Kind kind = values.type().kind();
        if (row.isNull(argument) || kind.isNumeric() || kind == Kind.BOOLEAN) {
            return values.getObject(row.slot(argument));
        }
        return values instanceof LongVector
                ? Long.valueOf(row.getLong(argument))
                : text.render(values, row.slot(argument));
    }

    private static BoundScalar formatNumber(Invocation call) {
        if (call.kind(0) == Kind.STRING) {
            throw call.unexpected(0, "a numeric type");
        }
        call.number(0);
        boolean patterned = call.kind(1) == Kind.STRING;
        return call.takesAt(1, patterned ? STRING : INT).returns(STRING, () -> {
            Compiled<DecimalFormat> patterns =
                    new Compiled<>(pattern -> decimalFormat(call, pattern.isEmpty() ? GROUPED : pattern));
            DecimalFormat grouped = decimalFormat(call, GROUPED);
            return Kernels.perValue(STRING, row -> {
                Object number = row.base(0).getObject(row.slot(0));
                if (patterned) {
                    return patterns.of(row, 1).format(number);
                }
                if (row.getInt(1) < 0) {
                    return null;
                }
                grouped.setMaximumFractionDigits(Math.min(MOST_PLACES, row.getInt(1)));
                grouped.setMinimumFractionDigits(grouped.getMaximumFractionDigits());
                return grouped.format(number);
            });
        });
    }

    private static DecimalFormat decimalFormat(Invocation call, String pattern) {
        try {
            return new DecimalFormat(pattern, DecimalFormatSymbols.getInstance(Locale.US));
        } catch (IllegalArgumentException e) {
            throw call.invalid("PATTERN", "cannot use its pattern: " + e.getMessage());
        }
    }

    private static BoundScalar toChar(Invocation call) {
        if (Dates.isDateTime(call.kind(0))) {
            return call.delegate(DateTimeFunctions.FAMILY, "date_format", 0);
        }
        if (call.kind(0) == Kind.BINARY) {
            return EncodingFunctions.toText(call);
        }
        call.takesAt(0, Coercion.asDecimal(call.number(0)));
        String format = call.constantText(1);
        if (format == null) {
            return call.returnsConstant(STRING, null);
        }
        NumberPattern pattern = new NumberPattern(format);
        return call.returnsValue(STRING, row -> pattern.format(row.getDecimal(0)));
    }

    private static BoundScalar toNumber(Invocation call) {
        String format = call.takes(STRING).constantText(1);
        if (format == null) {
            return call.returnsConstant(new DecimalType(10, 0), null);
        }
        NumberPattern pattern = new NumberPattern(format);
        if (call.mode() == EvalMode.TRY) {
            return call.returnsValue(pattern.type(), row -> pattern.parse(row.getString(0)));
        }
        return call.returnsValue(pattern.type(), row -> {
            BigDecimal number = pattern.parse(row.getString(0));
            if (number == null) {
                throw Condition.INVALID_FORMAT.subclassError(
                        "MISMATCH_INPUT",
                        "The text " + row.describe(0) + " does not match the format '" + format
                                + "'. Use `try_to_number` to get NULL instead.");
            }
            return number;
        });
    }
}
