package dev.skep.jdbc.result;

import static java.util.Objects.requireNonNull;

import dev.skep.connector.DataType;
import dev.skep.engine.error.Condition;
import dev.skep.engine.function.Casts;
import dev.skep.engine.function.Coercion;
import dev.skep.engine.function.EvalMode;
import dev.skep.engine.function.Kernel;
import dev.skep.engine.vector.Vector;
import java.math.BigDecimal;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;

/** Converts the engine's Java values to those that JDBC's getters return. A value that does not fit is an error. */
public final class JdbcValues {
    private JdbcValues() {}

    /** What {@code getObject} returns. */
    static @Nullable Object toJdbc(DataType type, @Nullable Object value, ZoneId zone) {
        if (value == null) {
            return null;
        }
        return switch (type.kind()) {
            case DATE -> java.sql.Date.valueOf((LocalDate) value);
            case TIMESTAMP -> Timestamp.from((Instant) value);
            case TIMESTAMP_NTZ -> Timestamp.valueOf((LocalDateTime) value);
            case CALENDAR_INTERVAL -> cast(type, value, DataType.STRING, zone);
            case ARRAY -> new SkepArray(((DataType.ArrayType) type).element(), (List<?>) value, zone);
            case MAP -> toJdbcMap((DataType.MapType) type, (Map<?, ?>) value, zone);
            case STRUCT -> new SkepStruct((DataType.StructType) type, (List<?>) value, zone);
            default -> value;
        };
    }

    /** As CAST does. */
    public static Object cast(DataType from, Object value, DataType to, ZoneId zone) {
        if (from.equals(to)) {
            return value;
        }
        if (!Coercion.canCast(from, to, EvalMode.ANSI)) {
            throw Condition.CAST_INVALID_INPUT.error(
                    "A value of the type " + from + " cannot be converted to " + to + ".");
        }
        Kernel cast = Casts.kernel(from, to, EvalMode.ANSI, zone, null);
        return requireNonNull(
                cast.apply(List.of(Vector.of(from, List.of(value))), 1).getObject(0));
    }

    public static BigDecimal toDecimal(Object value) {
        if (value instanceof Boolean truth) {
            return truth ? BigDecimal.ONE : BigDecimal.ZERO;
        }
        try {
            return value instanceof BigDecimal decimal
                    ? decimal
                    : new BigDecimal(value.toString().strip());
        } catch (NumberFormatException e) {
            throw Condition.CAST_INVALID_INPUT.error("The value '" + value + "' is not a decimal number.");
        }
    }

    /** The moment at which a clock in the calendar's zone shows this time, in the calendar that {@code java.sql} uses. */
    static Timestamp atWallClock(LocalDateTime time, @Nullable Calendar calendar) {
        Calendar clock = new GregorianCalendar(TimeZone.getTimeZone(zone(calendar)));
        clock.clear();
        clock.set(
                time.getYear(),
                time.getMonthValue() - 1,
                time.getDayOfMonth(),
                time.getHour(),
                time.getMinute(),
                time.getSecond());
        Timestamp timestamp = new Timestamp(clock.getTimeInMillis());
        timestamp.setNanos(time.getNano());
        return timestamp;
    }

    public static ZoneId zone(@Nullable Calendar calendar) {
        return calendar == null
                ? ZoneId.systemDefault()
                : calendar.getTimeZone().toZoneId();
    }

    private static Map<@Nullable Object, @Nullable Object> toJdbcMap(
            DataType.MapType type, Map<?, ?> entries, ZoneId zone) {
        Map<@Nullable Object, @Nullable Object> converted = new LinkedHashMap<>();
        entries.forEach(
                (key, value) -> converted.put(toJdbc(type.key(), key, zone), toJdbc(type.value(), value, zone)));
        return converted;
    }
}
