package dev.skep.engine.vector;

import dev.skep.connector.DataType;
import dev.skep.connector.DataType.DecimalType;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Period;
import java.time.ZoneOffset;

/** Converts between Java values and the longs that stand for them in a {@link LongVector}. */
public final class LongValues {
    public static final long MICROS_PER_SECOND = 1_000_000;

    private LongValues() {}

    public static Object decode(DataType type, long value) {
        return switch (type.kind()) {
            case BOOLEAN -> Boolean.valueOf(value != 0);
            case TINYINT -> Byte.valueOf((byte) value);
            case SMALLINT -> Short.valueOf((short) value);
            case INT -> Integer.valueOf((int) value);
            case BIGINT -> Long.valueOf(value);
            case DECIMAL -> BigDecimal.valueOf(value, ((DecimalType) type).scale());
            case DATE -> LocalDate.ofEpochDay(value);
            case TIMESTAMP -> toInstant(value);
            case TIMESTAMP_NTZ -> LocalDateTime.ofInstant(toInstant(value), ZoneOffset.UTC);
            case YEAR_MONTH_INTERVAL -> Period.ofMonths((int) value).normalized();
            case DAY_TIME_INTERVAL -> Duration.between(Instant.EPOCH, toInstant(value));
            default -> throw new IllegalArgumentException("No long stands for a value of " + type);
        };
    }

    /** The value must fit the type. */
    public static long encode(DataType type, Object value) {
        return switch (type.kind()) {
            case BOOLEAN -> (Boolean) value ? 1 : 0;
            case TINYINT, SMALLINT, INT, BIGINT -> ((Number) value).longValue();
            case DECIMAL ->
                ((BigDecimal) value)
                        .scaleByPowerOfTen(((DecimalType) type).scale())
                        .longValueExact();
            case DATE -> ((LocalDate) value).toEpochDay();
            case TIMESTAMP -> toMicros((Instant) value);
            case TIMESTAMP_NTZ -> toMicros(((LocalDateTime) value).toInstant(ZoneOffset.UTC));
            case YEAR_MONTH_INTERVAL -> ((Period) value).toTotalMonths();
            case DAY_TIME_INTERVAL -> toMicros(Instant.EPOCH.plus((Duration) value));
            default -> throw new IllegalArgumentException("No long stands for a value of " + type);
        };
    }

    public static Instant toInstant(long micros) {
        return Instant.ofEpochSecond(
                Math.floorDiv(micros, MICROS_PER_SECOND), Math.floorMod(micros, MICROS_PER_SECOND) * 1000);
    }

    /** Rounds down, and throws {@code ArithmeticException} past the range of a timestamp. */
    @SuppressWarnings("JavaInstantGetSecondsGetNano")
    public static long toMicros(Instant instant) {
        // The earliest timestamp's whole seconds alone would overflow.
        long borrowed = instant.getEpochSecond() < 0 ? 1 : 0;
        return Math.addExact(
                Math.multiplyExact(instant.getEpochSecond() + borrowed, MICROS_PER_SECOND),
                instant.getNano() / 1000 - borrowed * MICROS_PER_SECOND);
    }
}
