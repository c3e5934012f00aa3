package dev.skep.engine.function.datetime;

import static dev.skep.connector.DataType.CALENDAR_INTERVAL;
import static dev.skep.connector.DataType.INT;
import static dev.skep.engine.function.FunctionDoc.doc;
import static dev.skep.engine.function.value.Dates.MICROS_PER_DAY;
import static dev.skep.engine.function.value.Dates.MICROS_PER_HOUR;
import static dev.skep.engine.function.value.Dates.MICROS_PER_MINUTE;

import dev.skep.connector.DataType;
import dev.skep.connector.DataType.DecimalType;
import dev.skep.engine.function.Family;
import dev.skep.engine.function.Row;
import dev.skep.engine.function.value.Intervals;
import dev.skep.engine.vector.LongValues;
import java.time.Period;

/** Functions that make intervals of their fields. A field that is left out is 0. */
public final class IntervalFunctions {
    private static final DataType SECONDS = new DecimalType(18, 6);

    public static final Family FAMILY = new Family("interval")
            .scalar(
                    doc(
                                    "make_interval",
                                    "[years, months, weeks, days, hours, minutes, seconds]",
                                    "A calendar interval, which may mix months, days and time.",
                                    "make_interval(0, 2, 0, 10)",
                                    "2 months 10 days")
                            .shownWith("0", "0", "0", "0", "0", "0", "0.000000"),
                    call -> CalendarIntervals.checked(
                            call.takes(INT, INT, INT, INT, INT, INT, SECONDS),
                            CALENDAR_INTERVAL,
                            row -> CalendarIntervals.of(
                                    months(row), 7 * row.getLong(2, 0) + row.getLong(3, 0), micros(row, 4))))
            .scalar(
                    doc(
                                    "try_make_interval",
                                    "years[, months, weeks, days, hours, minutes, seconds]",
                                    "As `make_interval`, but NULL if it overflows.",
                                    "try_make_interval(2000000000)",
                                    "NULL")
                            .shownWith("0", "0", "0", "0", "0", "0", "0.000000"),
                    call -> call.attempt(IntervalFunctions.FAMILY, "make_interval"))
            .scalar(
                    doc(
                                    "make_ym_interval",
                                    "[years, months]",
                                    "An interval of years and months.",
                                    "make_ym_interval(1, 18)",
                                    "INTERVAL '2-6' YEAR TO MONTH")
                            .shownWith("0", "0"),
                    call -> CalendarIntervals.checked(
                            call.takes(INT),
                            Intervals.YEAR_TO_MONTH,
                            row -> Period.ofMonths(Math.toIntExact(months(row)))))
            .scalar(
                    doc(
                                    "make_dt_interval",
                                    "[days, hours, minutes, seconds]",
                                    "An interval of days and time.",
                                    "make_dt_interval(1, 36)",
                                    "INTERVAL '2 12:00:00' DAY TO SECOND")
                            .shownWith("0", "0", "0", "0.000000"),
                    call -> CalendarIntervals.checked(
                            call.takes(INT, INT, INT, SECONDS),
                            Intervals.DAY_TO_SECOND,
                            row -> LongValues.decode(
                                    Intervals.DAY_TO_SECOND,
                                    Math.addExact(
                                            Math.multiplyExact(row.getLong(0, 0), MICROS_PER_DAY), micros(row, 1)))));

    private IntervalFunctions() {}

    private static long months(Row row) {
        return 12 * row.getLong(0, 0) + row.getLong(1, 0);
    }

    /** The unscaled value of the seconds is their microseconds. */
    private static long micros(Row row, int hours) {
        return Math.addExact(
                row.getLong(hours, 0) * MICROS_PER_HOUR + row.getLong(hours + 1, 0) * MICROS_PER_MINUTE,
                row.getLong(hours + 2, 0));
    }
}
