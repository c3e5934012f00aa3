package dev.skep.engine.function.value;

import static dev.skep.engine.vector.LongValues.MICROS_PER_SECOND;

import dev.skep.connector.DataType.Kind;

/** The proleptic Gregorian calendar on days since 1970, in integer arithmetic. */
public final class Dates {
    public static final long MICROS_PER_MINUTE = 60 * MICROS_PER_SECOND;
    public static final long MICROS_PER_HOUR = 60 * MICROS_PER_MINUTE;
    public static final long MICROS_PER_DAY = 24 * MICROS_PER_HOUR;

    private static final long DAYS_PER_400_YEARS = 146_097;
    /** Counting starts on a 1 March before any date, so that leap days come last and no number is negative. */
    private static final long FIRST_YEAR = -400 * 15_000;

    private static final long DAYS_BEFORE_1970 = 719_468 + DAYS_PER_400_YEARS * 15_000;

    private Dates() {}

    public static boolean isDateTime(Kind kind) {
        return kind == Kind.DATE || kind == Kind.TIMESTAMP || kind == Kind.TIMESTAMP_NTZ;
    }

    public static long year(long days) {
        return civil(days) >> 9;
    }

    public static long month(long days) {
        return (civil(days) >> 5) & 15;
    }

    public static long day(long days) {
        return civil(days) & 31;
    }

    public static boolean isValid(long year, long month, long day) {
        return month >= 1 && month <= 12 && day >= 1 && (day <= 28 || day <= monthLength(year, month));
    }

    public static long toDays(long year, long month, long day) {
        long years = year - FIRST_YEAR - (month <= 2 ? 1 : 0);
        long monthsSinceMarch = month <= 2 ? month + 9 : month - 3;
        return years * 365
                + years / 4
                - years / 100
                + years / 400
                + (153 * monthsSinceMarch + 2) / 5
                + day
                - 1
                - DAYS_BEFORE_1970;
    }

    /** A day past the end of the new month becomes its last. */
    public static long plusMonths(long days, long months) {
        long total = year(days) * 12 + month(days) - 1 + months;
        long year = Math.floorDiv(total, 12);
        long month = Math.floorMod(total, 12) + 1L;
        return toDays(year, month, Math.min(day(days), monthLength(year, month)));
    }

    private static long monthLength(long year, long month) {
        return month == 12 ? 31 : toDays(year, month + 1, 1) - toDays(year, month, 1);
    }

    /** The year, four bits of month and five of day. */
    private static long civil(long days) {
        long quarterDays = 4 * (days + DAYS_BEFORE_1970) + 3;
        long century = quarterDays / DAYS_PER_400_YEARS;
        long inCentury = (quarterDays - century * DAYS_PER_400_YEARS) | 3;
        // Multiplying and shifting divides exactly within these ranges: by 1461, and by the 30.6 days of a mean month.
        long yearOfCentury = (inCentury * 2_939_745) >> 32;
        long dayOfYear = (inCentury - 1461 * yearOfCentury) >> 2;
        long monthsSinceMarch = (535 * dayOfYear + 332) >> 14;
        long day = dayOfYear - ((979 * monthsSinceMarch + 16) >> 5) + 1;
        long nextYear = (monthsSinceMarch + 6) >> 4;
        long year = FIRST_YEAR + 100 * century + yearOfCentury + nextYear;
        return (year << 9) | ((monthsSinceMarch + 3 - 12 * nextYear) << 5) | day;
    }
}
