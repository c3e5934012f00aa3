package dev.skep.engine.function.value;

import static dev.skep.engine.function.value.Dates.MICROS_PER_DAY;
import static dev.skep.engine.vector.LongValues.MICROS_PER_SECOND;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skep.connector.DataType;
import dev.skep.connector.DataType.Kind;
import dev.skep.engine.vector.LongBuilder;
import dev.skep.engine.vector.VectorBuilder;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Arrays;

/** Reads {@code [+-]yyyy[-m[-d[( |T)h[:m[:s[.fraction][zone]]]]]]}. A date ignores what follows its day. */
final class DateTimeParser extends TrimmingParser {
    private static final long INVALID = Long.MIN_VALUE;

    private final Kind kind;
    private final boolean wary;
    private final ZoneId sessionZone;
    private final WallClock sessionClock;

    private byte[] text = {};
    private int at;
    private int limit;

    /** The last zone that a text named, which the next is likely to name too. */
    private byte[] zoneName = {};

    private ZoneId namedZone;
    private WallClock namedClock;
    private boolean hadZone;

    DateTimeParser(DataType type, ZoneId zone) {
        this(type, zone, false);
    }

    /** If it is {@code wary}, it takes neither a time alone, nor alone a year past 9999. */
    DateTimeParser(DataType type, ZoneId zone, boolean wary) {
        this.wary = wary;
        kind = type.kind();
        sessionZone = zone;
        sessionClock = WallClock.of(type, zone);
        namedZone = zone;
        namedClock = sessionClock;
    }

    /** Whether the text that was read last named a zone. */
    boolean hadZone() {
        return hadZone;
    }

    @Override
    boolean parse(byte[] data, int from, int end, VectorBuilder out) {
        text = data;
        at = from;
        limit = end;
        hadZone = false;
        long value;
        try {
            value = kind == Kind.DATE ? date() : timestamp();
        } catch (ArithmeticException | DateTimeException e) {
            return false;
        }
        if (value != INVALID) {
            ((LongBuilder) out).appendLong(value);
        }
        return value != INVALID;
    }

    /** Reads the separator after the day too. */
    private long date() {
        boolean negative = text[at] == '-';
        at = afterSign(text, at);
        long year = number(4, kind == Kind.DATE ? 7 : 6);
        long month = 1;
        long day = 1;
        boolean ended = at == limit && !(wary && year > 9999);
        if (skip('-')) {
            month = number(1, 2);
            ended = at == limit;
            if (skip('-')) {
                day = number(1, 2);
                ended = at == limit || skip(' ') || (skip('T') && (kind == Kind.DATE || at < limit));
            }
        }
        if (!ended || year == INVALID || !Dates.isValid(negative ? -year : year, month, day)) {
            return INVALID;
        }
        long days = Dates.toDays(negative ? -year : year, month, day);
        return days == (int) days ? days : INVALID;
    }

    private long timestamp() {
        boolean timeOnly = kind == Kind.TIMESTAMP
                && !wary
                && (skip('T') || (limit - at > 2 && (text[at + 1] == ':' || text[at + 2] == ':')));
        long days = timeOnly ? 0 : date();
        long time = at == limit && !timeOnly ? 0 : timeOfDay();
        if (days == INVALID || time == INVALID) {
            return INVALID;
        }
        if (timeOnly) {
            days = LocalDate.now(hadZone ? namedZone : sessionZone).toEpochDay();
        }
        long local = Math.addExact(Math.multiplyExact(days, MICROS_PER_DAY), time);
        return (hadZone && kind == Kind.TIMESTAMP ? namedClock : sessionClock).toInstant(local);
    }

    private long timeOfDay() {
        long hour = number(1, 2);
        long minute = 0;
        long second = 0;
        long micros = 0;
        if (skip(':')) {
            minute = number(1, 2);
            if (skip(':')) {
                second = number(1, 2);
                micros = skip('.') ? fraction() : 0;
                readZone();
            }
        }
        if (at < limit || (hour | minute | second) < 0 || hour > 23 || minute > 59 || second > 59) {
            return INVALID;
        }
        return ((hour * 60 + minute) * 60 + second) * MICROS_PER_SECOND + micros;
    }

    private long fraction() {
        long micros = 0;
        for (long unit = MICROS_PER_SECOND / 10; at < limit && isDigit(text[at]); unit /= 10) {
            micros += unit * (text[at++] - '0');
        }
        return micros;
    }

    private void readZone() {
        hadZone = at < limit;
        if (hadZone && !Arrays.equals(text, at, limit, zoneName, 0, zoneName.length)) {
            namedZone = WallClock.zoneNamed(new String(text, at, limit - at, UTF_8).trim());
            namedClock = new WallClock(namedZone);
            zoneName = Arrays.copyOfRange(text, at, limit);
        }
        at = limit;
    }

    private long number(int fewestDigits, int mostDigits) {
        int from = at;
        long value = 0;
        while (at < limit && isDigit(text[at])) {
            value = value * 10 + (text[at++] - '0');
        }
        return at - from >= fewestDigits && at - from <= mostDigits ? value : INVALID;
    }

    private boolean skip(char expected) {
        boolean found = at < limit && text[at] == expected;
        if (found) {
            at++;
        }
        return found;
    }
}
