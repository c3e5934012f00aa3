package dev.skep.engine.function.collection;

import static dev.skep.connector.DataType.CALENDAR_INTERVAL;
import static dev.skep.connector.DataType.DATE;
import static dev.skep.connector.DataType.VOID;
import static dev.skep.engine.function.value.Dates.MICROS_PER_DAY;

import dev.skep.connector.DataType;
import dev.skep.connector.DataType.ArrayType;
import dev.skep.connector.DataType.IntervalType;
import dev.skep.connector.DataType.Kind;
import dev.skep.engine.function.BoundScalar;
import dev.skep.engine.function.Invocation;
import dev.skep.engine.function.Limits;
import dev.skep.engine.function.Row;
import dev.skep.engine.function.datetime.CalendarIntervals;
import dev.skep.engine.function.datetime.DateTimeArithmetic;
import dev.skep.engine.function.value.Dates;
import dev.skep.engine.function.value.Intervals;
import dev.skep.engine.function.value.WallClock;
import dev.skep.engine.vector.LongBuilder;
import dev.skep.engine.vector.RangeBuilder;
import java.time.ZoneId;
import java.util.function.LongBinaryOperator;

/** The function {@code sequence}. */
final class Sequences {
    /** A row's element at an index, which may throw {@code ArithmeticException} past the type's range. */
    private interface Progression {
        long element(Row row, long index);
    }

    private Sequences() {}

    static BoundScalar bind(Invocation call) {
        DataType type = call.commonType(call.types().subList(0, 2)).orElse(VOID);
        if (type.kind().isIntegral() && call.unify(0, 1).kind().isIntegral()) {
            return bind(call, stepping(1, Math::addExact));
        }
        DataType step = call.count() > 2 ? call.type(2) : Intervals.DAYS;
        if (!Dates.isDateTime(type.kind()) || !(step instanceof IntervalType || step.equals(CALENDAR_INTERVAL))) {
            throw call.mismatch(
                    "SEQUENCE_WRONG_INPUT_TYPES", "it takes integers, or dates or timestamps and an interval");
        }
        call.takes(type, type, step);
        ZoneId zone = call.context().zone();
        if (step.equals(CALENDAR_INTERVAL)) {
            WallClock clock = WallClock.of(type, zone);
            return bind(
                    call,
                    type.equals(DATE)
                            ? (row, index) -> clock.toDays(
                                    CalendarIntervals.plus(clock, clock.startOfDay(row.getLong(0)), row, 2, index))
                            : (row, index) -> CalendarIntervals.plus(clock, row.getLong(0), row, 2, index));
        }
        if (!type.equals(DATE)) {
            return bind(call, stepping(MICROS_PER_DAY, DateTimeArithmetic.timestampPlus(type, step, zone)));
        }
        return bind(
                call,
                step.kind() == Kind.YEAR_MONTH_INTERVAL
                        ? stepping(1, Dates::plusMonths)
                        : stepping(MICROS_PER_DAY, (days, micros) -> days + micros / MICROS_PER_DAY));
    }

    private static Progression stepping(long usualStep, LongBinaryOperator plus) {
        return (row, index) -> plus.applyAsLong(
                row.getLong(0),
                Math.multiplyExact(index, row.getLong(2, row.getLong(1) < row.getLong(0) ? -usualStep : usualStep)));
    }

    private static BoundScalar bind(Invocation call, Progression progression) {
        return call.writes(new ArrayType(call.type(0)), (row, out) -> {
            RangeBuilder result = (RangeBuilder) out;
            int count = row.getLong(0) == row.getLong(1) ? 1 : count(call, progression, row);
            for (int i = 0; i < count; i++) {
                ((LongBuilder) result.child(0)).appendLong(progression.element(row, i));
            }
            result.endRow();
        });
    }

    /** Searches by halves, so that too long a sequence is refused at once. */
    private static int count(Invocation call, Progression progression, Row row) {
        int direction = Long.compare(row.getLong(1), row.getLong(0));
        if (compare(progression, row, 1, row.getLong(0), direction) != direction) {
            throw call.invalid(
                    "STEP", "has a step that does not lead from " + row.describe(0) + " to " + row.describe(1));
        }
        long beyond = 1;
        while (compare(progression, row, beyond, row.getLong(1), direction) != direction) {
            Limits.checkElements(beyond + 1);
            beyond *= 2;
        }
        long within = beyond / 2;
        while (beyond - within > 1) {
            long middle = (within + beyond) / 2;
            if (compare(progression, row, middle, row.getLong(1), direction) == direction) {
                beyond = middle;
            } else {
                within = middle;
            }
        }
        return (int) beyond;
    }

    private static int compare(Progression progression, Row row, long index, long value, int onOverflow) {
        try {
            return Long.compare(progression.element(row, index), value);
        } catch (ArithmeticException e) {
            return onOverflow;
        }
    }
}
