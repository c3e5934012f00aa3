package dev.skep.engine.format;

import dev.skep.engine.error.Condition;
import dev.skep.engine.vector.LongValues;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.TimeZone;

/** Moves values between the Julian and Gregorian calendar of old Spark and the proleptic one, as they read. */
public record LegacyCalendar(ZoneId zone) {
    /** 1582-10-15. */
    public static final long FIRST_GREGORIAN_DAY = -141_427;

    /** 1900-01-01, before which the old classes also had other zone offsets. */
    public static final long FIRST_AGREED_MICROS = -2_208_988_800_000_000L;

    private static final int SKIPPED_DAYS = 10;
    private static final long MILLIS_PER_DAY = 86_400_000;

    public long rebaseDays(long days) {
        return days >= FIRST_GREGORIAN_DAY
                ? days
                : wallClock(days * MILLIS_PER_DAY, ZoneOffset.UTC).toLocalDate().toEpochDay();
    }

    public long rebaseMicros(long micros) {
        if (micros >= FIRST_AGREED_MICROS) {
            return micros;
        }
        Instant instant =
                wallClock(Math.floorDiv(micros, 1000), zone).atZone(zone).toInstant();
        return LongValues.toMicros(instant) + Math.floorMod(micros, LongValues.MICROS_PER_SECOND);
    }

    /** For a value in the proleptic calendar that has passed through the old classes' zone offsets. */
    public long rebaseOffset(long micros) {
        if (micros >= FIRST_AGREED_MICROS) {
            return micros;
        }
        Instant given = LongValues.toInstant(micros);
        Instant onClock = given.plusMillis(TimeZone.getTimeZone(zone).getOffset(given.toEpochMilli()));
        return LongValues.toMicros(
                LocalDateTime.ofInstant(onClock, ZoneOffset.UTC).atZone(zone).toInstant());
    }

    /** The reverse of {@link #rebaseOffset}. */
    public long toLegacyOffset(long micros) {
        if (micros >= FIRST_AGREED_MICROS) {
            return micros;
        }
        Instant given = LongValues.toInstant(micros);
        Instant onClock = LocalDateTime.ofInstant(given, zone).toInstant(ZoneOffset.UTC);
        return LongValues.toMicros(
                onClock.minusMillis(TimeZone.getTimeZone(zone).getOffset(given.toEpochMilli())));
    }

    /** The reverse of {@link #rebaseDays}. Throws for the ten days that the old calendar skipped. */
    public long toLegacyDays(long days) {
        return days >= FIRST_GREGORIAN_DAY
                ? days
                : millis(LocalDate.ofEpochDay(days).atStartOfDay(), ZoneOffset.UTC) / MILLIS_PER_DAY;
    }

    /** The reverse of {@link #rebaseMicros}. */
    public long toLegacyMicros(long micros) {
        if (micros >= FIRST_AGREED_MICROS) {
            return micros;
        }
        long millis = millis(LocalDateTime.ofInstant(LongValues.toInstant(micros), zone), zone);
        return Math.multiplyExact(millis, 1000) + Math.floorMod(micros, LongValues.MICROS_PER_SECOND);
    }

    private static long millis(LocalDateTime time, ZoneId zone) {
        long day = time.toLocalDate().toEpochDay();
        if (day < FIRST_GREGORIAN_DAY && day >= FIRST_GREGORIAN_DAY - SKIPPED_DAYS) {
            throw Condition.DATETIME_OVERFLOW.error("Cannot write " + time.toLocalDate()
                    + ": the calendar of Hive 2 and Spark 2, which a setting has chosen for these files, has no days from"
                    + " 1582-10-05 to 1582-10-14. The default calendar has them.");
        }
        Calendar calendar = new GregorianCalendar(TimeZone.getTimeZone(zone));
        calendar.clear();
        // A lenient calendar counts the years before 1 as the proleptic one does.
        calendar.set(
                time.getYear(),
                time.getMonthValue() - 1,
                time.getDayOfMonth(),
                time.getHour(),
                time.getMinute(),
                time.getSecond());
        return calendar.getTimeInMillis();
    }

    private static LocalDateTime wallClock(long millis, ZoneId zone) {
        Calendar calendar = new GregorianCalendar(TimeZone.getTimeZone(zone));
        calendar.setTimeInMillis(millis);
        int year = calendar.get(Calendar.ERA) == GregorianCalendar.BC
                ? 1 - calendar.get(Calendar.YEAR)
                : calendar.get(Calendar.YEAR);
        // Adding the days lets a Julian leap day run over into March.
        return LocalDate.of(year, calendar.get(Calendar.MONTH) + 1, 1)
                .plusDays(calendar.get(Calendar.DAY_OF_MONTH) - 1)
                .atTime(
                        calendar.get(Calendar.HOUR_OF_DAY),
                        calendar.get(Calendar.MINUTE),
                        calendar.get(Calendar.SECOND));
    }
}
