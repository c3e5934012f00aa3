package dev.skep.engine.function.datetime;

import static dev.skep.connector.DataType.BIGINT;
import static dev.skep.connector.DataType.DATE;
import static dev.skep.connector.DataType.INT;
import static dev.skep.connector.DataType.STRING;
import static dev.skep.connector.DataType.TIMESTAMP;
import static dev.skep.connector.DataType.TIMESTAMP_NTZ;
import static dev.skep.engine.function.value.Dates.MICROS_PER_DAY;
import static dev.skep.engine.vector.LongValues.MICROS_PER_SECOND;

import dev.skep.connector.DataType;
import dev.skep.connector.DataType.IntervalUnit;
import dev.skep.engine.error.Condition;
import dev.skep.engine.function.BoundScalar;
import dev.skep.engine.function.Coercion;
import dev.skep.engine.function.Compiled;
import dev.skep.engine.function.EvalMode;
import dev.skep.engine.function.Family;
import dev.skep.engine.function.Invocation;
import dev.skep.engine.function.Kernels;
import dev.skep.engine.function.Row;
import dev.skep.engine.function.value.DateTimePattern;
import dev.skep.engine.function.value.Dates;
import dev.skep.engine.function.value.Intervals;
import dev.skep.engine.function.value.WallClock;
import dev.skep.engine.vector.LongBuilder;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.IsoFields;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongUnaryOperator;

/** Functions of dates and timestamps. A TIMESTAMP is read in the session's zone. */
public final class DateTimeFunctions {
    private static final String USUAL_PATTERN = "yyyy-MM-dd HH:mm:ss";
    private static final List<String> FIELDS = List.of(
            "year",
            "quarter",
            "month",
            "day",
            "dayofweek",
            "weekday",
            "dayofyear",
            "weekofyear",
            "hour",
            "minute",
            "second");

    public static final Family<BoundScalar> FAMILY = new Family<BoundScalar>("date and time")
            .define(
                    String.join(" ", FIELDS) + " dayofmonth",
                    "expr",
                    "That field of a date or timestamp. `dayofweek` counts from Sunday as 1, and `weekday` from Monday as 0.",
                    DateTimeFunctions::field)
            .define(
                    "extract date_part datepart",
                    "field, source",
                    "A field, such as `year` or `doy`, of a date, timestamp or interval.",
                    Extraction::bind)
            .define(
                    "date_add dateadd",
                    "[unit, ]date, days",
                    "A date so many days later; with a unit, `timestampadd`.",
                    call -> call.count() == 3
                            ? call.delegate("timestampadd", 0)
                            : DateTimeArithmetic.checked(takesDays(call), DATE, (days, more) -> days + more))
            .define(
                    "date_sub",
                    "date, days",
                    "A date so many days earlier.",
                    call -> DateTimeArithmetic.checked(takesDays(call), DATE, (days, fewer) -> days - fewer))
            .define(
                    "datediff date_diff",
                    "[unit, ]end, start",
                    "The days from one date to another; with a unit, `timestampdiff`.",
                    call -> call.count() == 3
                            ? call.delegate("timestampdiff", 0)
                            : DateTimeArithmetic.checked(call.takes(DATE), INT, (end, start) -> end - start))
            .define(
                    "add_months",
                    "date, months",
                    "A date so many months later.",
                    call -> DateTimeArithmetic.checked(call.takes(DATE, INT), DATE, Dates::plusMonths))
            .define(
                    "last_day",
                    "date",
                    "The last day of a date's month.",
                    call -> call.takes(DATE)
                            .returnsLong(
                                    DATE,
                                    row -> Dates.plusMonths(row.getLong(0) - Dates.day(row.getLong(0)) + 1, 1) - 1))
            .define(
                    "make_date",
                    "year, month, day",
                    "The date with these fields.",
                    call -> call.takes(INT).returnsLong(DATE, DateTimeFunctions::makeDate))
            .define(
                    "trunc",
                    "date, unit",
                    "The start of a date's year, quarter, month or week.",
                    DateTimeFunctions::truncateDate)
            .define(
                    "date_trunc",
                    "unit, timestamp",
                    "A timestamp cut to a unit from year to microsecond.",
                    DateTimeFunctions::truncateTimestamp)
            .define("to_date", "expr[, pattern]", "A value read as a date.", call -> parse(call, DATE))
            .define(
                    "to_timestamp to_timestamp_ltz",
                    "expr[, pattern]",
                    "A value read as a timestamp.",
                    call -> parse(call, TIMESTAMP))
            .define(
                    "to_timestamp_ntz",
                    "expr[, pattern]",
                    "A value read as a timestamp without a zone.",
                    call -> parse(call, TIMESTAMP_NTZ))
            .define(
                    "date_format",
                    "timestamp, pattern",
                    "A timestamp written in a pattern.",
                    call -> format(call.takes(TIMESTAMP, STRING), 1))
            .define(
                    "from_unixtime",
                    "seconds[, pattern]",
                    "Seconds since 1970 written in a pattern.",
                    call -> format(call.takes(BIGINT, STRING), MICROS_PER_SECOND))
            .define("try_to_date", "expr[, pattern]", "A value read as a date, or NULL.", call -> tryParse(call, DATE))
            .define(
                    "try_to_timestamp",
                    "expr[, pattern]",
                    "A value read as a timestamp, or NULL.",
                    call -> tryParse(call, TIMESTAMP))
            .define(
                    "current_date curdate",
                    "",
                    "The date on which the statement began.",
                    call -> call.returnsConstant(
                            DATE,
                            LocalDate.ofInstant(
                                    call.context().now(), call.context().zone())))
            .define(
                    "current_timestamp now",
                    "",
                    "The time at which the statement began.",
                    call -> call.returnsConstant(TIMESTAMP, call.context().now()))
            .define(
                    "localtimestamp",
                    "",
                    "The time at which the statement began, without a zone.",
                    call -> call.returnsConstant(
                            TIMESTAMP_NTZ,
                            LocalDateTime.ofInstant(
                                    call.context().now(), call.context().zone())))
            .define(
                    "current_timezone",
                    "",
                    "The session's time zone.",
                    call -> call.returnsConstant(STRING, call.context().zone().getId()));

    private DateTimeFunctions() {}

    private static BoundScalar field(Invocation call) {
        if (FIELDS.indexOf(call.name()) >= FIELDS.indexOf("hour")) {
            return timeField(call);
        }
        return call.takes(DATE).returns(INT, () -> switch (call.name()) {
            case "year" -> new CalendarField(IntervalUnit.YEAR);
            case "month" -> new CalendarField(IntervalUnit.MONTH);
            case "quarter" -> Kernels.mapLongs(INT, days -> (Dates.month(days) + 2) / 3);
            case "dayofweek" -> Kernels.mapLongs(INT, days -> weekday(days + 1) + 1);
            case "weekday" -> Kernels.mapLongs(INT, DateTimeFunctions::weekday);
            case "dayofyear" -> Kernels.mapLongs(INT, days -> days - Dates.toDays(Dates.year(days), 1, 1) + 1);
            case "weekofyear" ->
                Kernels.mapLongs(INT, days -> LocalDate.ofEpochDay(days).get(IsoFields.WEEK_OF_WEEK_BASED_YEAR));
            default -> new CalendarField(IntervalUnit.DAY);
        });
    }

    private static BoundScalar timeField(Invocation call) {
        DataType type = TimestampFunctions.timestampType(call, 0);
        WallClock clock = WallClock.of(type, call.context().zone());
        long unit = Intervals.amountOf(IntervalUnit.valueOf(call.name().toUpperCase(Locale.ROOT)));
        return call.takes(type)
                .returns(
                        INT,
                        () -> Kernels.mapLongs(
                                INT, micros -> Math.floorMod(clock.toLocal(micros), MICROS_PER_DAY) / unit % 60));
    }

    /** Monday is 0. */
    static long weekday(long days) {
        return Math.floorMod(days + 3, 7);
    }

    private static Invocation takesDays(Invocation call) {
        if (call.kind(1).isNumeric() && !Coercion.widens(call.type(1), INT)) {
            throw call.unexpected(1, "the type \"INT\", \"SMALLINT\" or \"TINYINT\"");
        }
        return call.takes(DATE, INT);
    }

    private static long makeDate(Row row) {
        try {
            return Math.toIntExact(LocalDate.of((int) row.getLong(0), (int) row.getLong(1), (int) row.getLong(2))
                    .toEpochDay());
        } catch (DateTimeException | ArithmeticException e) {
            throw Condition.DATETIME_FIELD_OUT_OF_BOUNDS.error("There is no date with the year " + row.getLong(0)
                    + ", month " + row.getLong(1) + " and day " + row.getLong(2) + ".");
        }
    }

    private static BoundScalar truncateDate(Invocation call) {
        return truncate(call.takes(DATE, STRING), 0, DateTimeFunctions::startOfPeriod);
    }

    private static BoundScalar truncateTimestamp(Invocation call) {
        WallClock clock = new WallClock(call.context().zone());
        return truncate(call.takes(STRING, TIMESTAMP), 1, unit -> switch (unit) {
            case "microsecond" -> Optional.of(micros -> micros);
            case "millisecond" -> Optional.of(micros -> micros - Math.floorMod(micros, 1000));
            case "second", "minute", "hour" -> {
                long span = Intervals.amountOf(IntervalUnit.valueOf(unit.toUpperCase(Locale.ROOT)));
                yield Optional.of(micros -> clock.withLocal(micros, Math.floorDiv(clock.toLocal(micros), span) * span));
            }
            case "day", "dd" -> Optional.of(micros -> clock.startOfDay(clock.toDays(micros)));
            default ->
                startOfPeriod(unit).map(start -> micros -> clock.startOfDay(start.applyAsLong(clock.toDays(micros))));
        });
    }

    private static Optional<LongUnaryOperator> startOfPeriod(String unit) {
        return switch (unit) {
            case "year", "yyyy", "yy" -> Optional.of(days -> Dates.toDays(Dates.year(days), 1, 1));
            case "quarter" ->
                Optional.of(days -> Dates.toDays(Dates.year(days), (Dates.month(days) - 1) / 3 * 3 + 1, 1));
            case "month", "mm", "mon" -> Optional.of(days -> days - Dates.day(days) + 1);
            case "week" -> Optional.of(days -> days - weekday(days));
            default -> Optional.empty();
        };
    }

    /** An unknown unit gives NULL. */
    private static BoundScalar truncate(
            Invocation call, int subject, Function<String, Optional<LongUnaryOperator>> byUnit) {
        DataType type = call.type(subject);
        return call.returns(type, () -> {
            Compiled<Optional<LongUnaryOperator>> units =
                    new Compiled<>(unit -> byUnit.apply(unit.toLowerCase(Locale.ROOT)));
            return Kernels.perRow(type, (row, out) -> {
                Optional<LongUnaryOperator> cut = units.of(row, 1 - subject);
                if (cut.isPresent()) {
                    ((LongBuilder) out).appendLong(cut.get().applyAsLong(row.getLong(subject)));
                } else {
                    out.appendNull();
                }
            });
        });
    }

    private static BoundScalar tryParse(Invocation call, DataType type) {
        return call.count() == 1 ? call.casts(type, EvalMode.TRY) : call.attempt("to_" + type);
    }

    private static BoundScalar parse(Invocation call, DataType type) {
        if (type.equals(TIMESTAMP_NTZ) && !Coercion.isDateTime(call.kind(0))) {
            call.takes(STRING);
        }
        if (call.count() == 1 || Coercion.isDateTime(call.kind(0))) {
            return call.casts(type, EvalMode.ANSI);
        }
        return parse(call, type, type, value -> value);
    }

    /** Reads the first argument in the pattern of the second as one type, and converts the value to another. */
    static BoundScalar parse(Invocation call, DataType read, DataType type, LongUnaryOperator convert) {
        DateTimePattern usual = DateTimePattern.forParsing(USUAL_PATTERN);
        ZoneId zone = call.context().zone();
        return call.takes(STRING).returns(type, () -> {
            Compiled<DateTimePattern> patterns = new Compiled<>(DateTimePattern::forParsing);
            return Kernels.toLong(type, row -> {
                try {
                    return convert.applyAsLong(
                            (row.count() > 1 ? patterns.of(row, 1) : usual).parse(read, row.getString(0), zone));
                } catch (DateTimeException e) {
                    throw Condition.CANNOT_PARSE_TIMESTAMP.error(
                            e.getMessage() + ". The pattern is '" + row.getString(1, USUAL_PATTERN) + "'.");
                }
            });
        });
    }

    private static BoundScalar format(Invocation call, long microsPerUnit) {
        ZoneId zone = call.context().zone();
        DateTimePattern usual = DateTimePattern.forFormatting(USUAL_PATTERN);
        return call.returns(STRING, () -> {
            Compiled<DateTimePattern> patterns = new Compiled<>(DateTimePattern::forFormatting);
            return Kernels.perValue(STRING, row -> {
                try {
                    return (row.count() > 1 ? patterns.of(row, 1) : usual)
                            .format(TIMESTAMP, Math.multiplyExact(row.getLong(0), microsPerUnit), zone);
                } catch (DateTimeException | ArithmeticException e) {
                    throw Condition.DATETIME_OVERFLOW.error(
                            "`" + call.name() + "` cannot write " + row.describe(0) + ": " + e.getMessage() + ".");
                }
            });
        });
    }
}
