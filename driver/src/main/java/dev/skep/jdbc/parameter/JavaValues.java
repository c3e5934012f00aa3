package dev.skep.jdbc.parameter;

import static java.util.Objects.requireNonNull;

import dev.skep.connector.DataType;
import dev.skep.connector.DataType.DecimalType;
import dev.skep.engine.error.Condition;
import dev.skep.engine.expression.Expression.Literal;
import dev.skep.jdbc.error.SqlErrors;
import dev.skep.jdbc.result.JdbcValues;
import dev.skep.jdbc.type.JdbcTypes;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Finds the SQL value for a Java object that is bound as a parameter. */
public final class JavaValues {
    private JavaValues() {}

    public static Literal literal(@Nullable Object object, ZoneId zone) throws SQLException {
        if (object == null) {
            return new Literal(DataType.VOID, null);
        }
        DataType plain = JdbcTypes.BY_CLASS.get(object.getClass());
        if (plain == null && NestedValues.isNested(object)) {
            return new NestedValues(zone).literal(object);
        }
        if (object instanceof Duration) {
            return new Literal(
                    new DataType.IntervalType(DataType.IntervalUnit.DAY, DataType.IntervalUnit.SECOND), object);
        }
        if (object instanceof java.time.Period period) {
            return interval(period);
        }
        Object value = plain == null || object instanceof byte[] ? standardForm(object) : object;
        if (value instanceof BigDecimal decimal) {
            return decimal(decimal);
        }
        if (value instanceof LocalDate day && day.toEpochDay() != (int) day.toEpochDay()) {
            throw SqlErrors.of(Condition.DATETIME_OVERFLOW, "The date " + day + " is out of range.");
        }
        DataType type = JdbcTypes.BY_CLASS.get(value.getClass());
        if (type == null) {
            throw SqlErrors.unsupported("parameters of " + object.getClass());
        }
        return new Literal(type, value);
    }

    /** Digits past the 38 that a decimal holds are rounded off if they follow the point. */
    public static Literal decimal(BigDecimal value) {
        long whole = Math.max(0, (long) value.precision() - value.scale());
        if (whole > DecimalType.MAX_PRECISION) {
            throw Condition.NUMERIC_VALUE_OUT_OF_RANGE.error("The parameter " + value + " has more than 38 digits.");
        }
        int scale = (int) Math.max(0, Math.min(value.scale(), DecimalType.MAX_PRECISION - whole));
        boolean vanishes = (long) value.scale() - value.precision() > scale;
        BigDecimal fitted = (vanishes ? BigDecimal.ZERO : value).setScale(scale, RoundingMode.HALF_UP);
        int precision = Math.max(fitted.precision(), scale);
        return precision > DecimalType.MAX_PRECISION
                ? decimal(fitted)
                : new Literal(new DecimalType(precision, scale), fitted);
    }

    /** Converts as {@code setObject} with a target type asks; a negative scale leaves that to the value. */
    public static Literal convert(Literal literal, int sqlType, int scale, ZoneId zone) {
        Object value = literal.value();
        if (value == null) {
            return literal;
        }
        if (sqlType == Types.DECIMAL || sqlType == Types.NUMERIC) {
            BigDecimal decimal = JdbcValues.toDecimal(value);
            return decimal(
                    scale < 0
                            ? decimal
                            : ((BigDecimal) requireNonNull(decimal(decimal).value()))
                                    .setScale(Math.min(scale, DecimalType.MAX_PRECISION), RoundingMode.HALF_UP));
        }
        DataType named = sqlType == Types.TIMESTAMP && value instanceof Instant
                ? DataType.TIMESTAMP
                : JdbcTypes.forCode(sqlType);
        DataType type = named == null ? literal.type() : named;
        return new Literal(type, JdbcValues.cast(literal.type(), value, type, zone));
    }

    /** Only a calendar interval holds days beside months. */
    @SuppressWarnings("JavaPeriodGetDays")
    private static Literal interval(java.time.Period period) {
        int months = Math.toIntExact(period.toTotalMonths());
        return period.getDays() == 0
                ? new Literal(
                        new DataType.IntervalType(DataType.IntervalUnit.YEAR, DataType.IntervalUnit.MONTH),
                        period.normalized())
                : new Literal(DataType.CALENDAR_INTERVAL, List.of(months, period.getDays(), 0L));
    }

    private static Object standardForm(Object value) throws SQLException {
        if (value instanceof java.sql.Date date) {
            return date.toLocalDate();
        } else if (value instanceof java.sql.Time time) {
            return standardForm(time.toLocalTime());
        } else if (value instanceof LocalTime time) {
            return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
        } else if (value instanceof java.util.Calendar calendar) {
            return calendar.toInstant();
        } else if (value instanceof java.sql.Blob blob) {
            return Streams.bytes(blob.getBinaryStream(), Long.MAX_VALUE);
        } else if (value instanceof java.sql.Clob clob) {
            return Streams.text(clob.getCharacterStream(), Long.MAX_VALUE);
        } else if (value instanceof java.io.InputStream stream) {
            return Streams.bytes(stream, Long.MAX_VALUE);
        } else if (value instanceof java.io.Reader reader) {
            return Streams.text(reader, Long.MAX_VALUE);
        } else if (value instanceof java.util.Date time) {
            return time.toInstant().truncatedTo(ChronoUnit.MICROS);
        } else if (value instanceof OffsetDateTime time) {
            return time.toInstant();
        } else if (value instanceof ZonedDateTime time) {
            return time.toInstant();
        } else if (value instanceof BigInteger integer) {
            return new BigDecimal(integer);
        } else if (value instanceof byte[] bytes) {
            return bytes.clone();
        } else if (value instanceof CharSequence
                || value instanceof Character
                || value instanceof UUID
                || value instanceof java.net.URL) {
            return value.toString();
        }
        return value;
    }
}
