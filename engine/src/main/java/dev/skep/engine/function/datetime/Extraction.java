package dev.skep.engine.function.datetime;

import static dev.skep.connector.DataType.DATE;
import static dev.skep.connector.DataType.DOUBLE;
import static dev.skep.connector.DataType.INT;
import static dev.skep.connector.DataType.TINYINT;
import static dev.skep.engine.function.value.Dates.MICROS_PER_DAY;
import static dev.skep.engine.function.value.Dates.MICROS_PER_HOUR;
import static dev.skep.engine.function.value.Dates.MICROS_PER_MINUTE;

import dev.skep.connector.DataType;
import dev.skep.connector.DataType.DecimalType;
import dev.skep.connector.DataType.IntervalType;
import dev.skep.connector.DataType.IntervalUnit;
import dev.skep.connector.DataType.Kind;
import dev.skep.engine.error.Condition;
import dev.skep.engine.error.SkepException;
import dev.skep.engine.function.BoundScalar;
import dev.skep.engine.function.Invocation;
import dev.skep.engine.function.Row;
import dev.skep.engine.function.value.Dates;
import dev.skep.engine.function.value.ValueText;
import dev.skep.engine.function.value.WallClock;
import java.util.Locale;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** The function {@code extract}: a named field of a date, timestamp or interval. */
final class Extraction {
    private static final DataType SECONDS = new DecimalType(8, 6);

    private Extraction() {}

    static BoundScalar bind(Invocation call) {
        if (call.argument(0).constant() == null || (call.kind(0) != Kind.STRING && call.kind(0) != Kind.VOID)) {
            throw Condition.NON_FOLDABLE_ARGUMENT.error(
                    "The field of `" + call.name() + "` must be a constant string.");
        }
        String name = call.constantText(0);
        if (name == null) {
            return call.returnsConstant(DOUBLE, null);
        }
        String field = name.toLowerCase(Locale.ROOT);
        IntervalUnit unit = unit(field);
        if (call.type(1) instanceof IntervalType || call.kind(1) == Kind.CALENDAR_INTERVAL) {
            if (unit == null
                    || (call.type(1) instanceof IntervalType type
                            && (unit.compareTo(type.start()) < 0 || unit.compareTo(type.end()) > 0))) {
                throw noField(call, name);
            }
            return ofInterval(call, unit);
        }
        if (unit == IntervalUnit.SECOND) {
            DataType type = TimestampFunctions.timestampType(call, 1);
            WallClock clock = WallClock.of(type, call.context().zone());
            return call.takesAt(1, type)
                    .returnsLong(SECONDS, row -> Math.floorMod(clock.toLocal(row.getLong(1)), MICROS_PER_MINUTE));
        }
        if (unit != null) {
            return call.delegate(DateTimeFunctions.FAMILY, unit.name().toLowerCase(Locale.ROOT), 1);
        }
        return switch (field) {
            case "quarter", "qtr" -> call.delegate(DateTimeFunctions.FAMILY, "quarter", 1);
            case "week", "w", "weeks" -> call.delegate(DateTimeFunctions.FAMILY, "weekofyear", 1);
            case "dayofweek", "dow" -> call.delegate(DateTimeFunctions.FAMILY, "dayofweek", 1);
            case "doy" -> call.delegate(DateTimeFunctions.FAMILY, "dayofyear", 1);
            case "dayofweek_iso", "dow_iso" ->
                call.takesAt(1, DATE).returnsLong(INT, row -> DateTimeFunctions.weekday(row.getLong(1)) + 1);
            // An ISO week belongs to the year of its Thursday.
            case "yearofweek" ->
                call.takesAt(1, DATE)
                        .returnsLong(
                                INT, row -> Dates.year(row.getLong(1) - DateTimeFunctions.weekday(row.getLong(1)) + 3));
            default -> throw noField(call, name);
        };
    }

    private static @Nullable IntervalUnit unit(String field) {
        return switch (field) {
            case "year", "y", "years", "yr", "yrs" -> IntervalUnit.YEAR;
            case "month", "mon", "mons", "months" -> IntervalUnit.MONTH;
            case "day", "d", "days" -> IntervalUnit.DAY;
            case "hour", "h", "hours", "hr", "hrs" -> IntervalUnit.HOUR;
            case "minute", "m", "min", "mins", "minutes" -> IntervalUnit.MINUTE;
            case "second", "s", "sec", "seconds", "secs" -> IntervalUnit.SECOND;
            default -> null;
        };
    }

    private static BoundScalar ofInterval(Invocation call, IntervalUnit unit) {
        boolean calendar = call.kind(1) == Kind.CALENDAR_INTERVAL;
        ToLongFunction<Row> months = calendar ? row -> CalendarIntervals.months(row, 1) : row -> row.getLong(1);
        ToLongFunction<Row> micros = calendar ? row -> CalendarIntervals.micros(row, 1) : row -> row.getLong(1);
        return switch (unit) {
            case YEAR -> call.returnsLong(INT, row -> months.applyAsLong(row) / 12);
            case MONTH -> call.returnsLong(TINYINT, row -> months.applyAsLong(row) % 12);
            case DAY ->
                call.returnsLong(
                        INT,
                        row -> (calendar ? CalendarIntervals.days(row, 1) : 0)
                                + micros.applyAsLong(row) / MICROS_PER_DAY);
            case HOUR -> call.returnsLong(TINYINT, row -> micros.applyAsLong(row) / MICROS_PER_HOUR % 24);
            case MINUTE -> call.returnsLong(TINYINT, row -> micros.applyAsLong(row) / MICROS_PER_MINUTE % 60);
            case SECOND -> call.returnsLong(SECONDS, row -> micros.applyAsLong(row) % MICROS_PER_MINUTE);
        };
    }

    private static SkepException noField(Invocation call, String field) {
        return Condition.INVALID_EXTRACT_FIELD.error(
                "A value of the type " + ValueText.quoted(call.type(1)) + " has no field `" + field + "`.");
    }
}
