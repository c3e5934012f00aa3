package dev.skep.jdbc.internal;

import dev.skep.connector.DataType;
import dev.skep.connector.DataType.DecimalType;
import dev.skep.engine.error.Condition;
import dev.skep.engine.expression.Expression.Literal;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Finds the SQL value for a Java object that is bound as a parameter. */
final class JavaValues {
    private static final Map<Class<?>, DataType> TYPES = Map.ofEntries(
            Map.entry(Boolean.class, DataType.BOOLEAN),
            Map.entry(Byte.class, DataType.TINYINT),
            Map.entry(Short.class, DataType.SMALLINT),
            Map.entry(Integer.class, DataType.INT),
            Map.entry(Long.class, DataType.BIGINT),
            Map.entry(Float.class, DataType.FLOAT),
            Map.entry(Double.class, DataType.DOUBLE),
            Map.entry(String.class, DataType.STRING),
            Map.entry(byte[].class, DataType.BINARY),
            Map.entry(LocalDate.class, DataType.DATE),
            Map.entry(Instant.class, DataType.TIMESTAMP),
            Map.entry(LocalDateTime.class, DataType.TIMESTAMP_NTZ),
            Map.entry(
                    Duration.class,
                    new DataType.IntervalType(DataType.IntervalUnit.DAY, DataType.IntervalUnit.SECOND)));

    private JavaValues() {}

    static Literal literal(@Nullable Object object) throws SQLException {
        if (object == null) {
            return new Literal(DataType.VOID, null);
        }
        Object value = standardForm(object);
        if (value instanceof BigDecimal decimal) {
            return decimal(decimal);
        }
        if (value instanceof LocalDate day && day.toEpochDay() != (int) day.toEpochDay()) {
            throw SqlErrors.of(Condition.DATETIME_OVERFLOW, "The date " + day + " is out of range.");
        }
        DataType type = TYPES.get(value.getClass());
        if (type == null) {
            throw SqlErrors.unsupported("parameters of " + object.getClass());
        }
        return new Literal(type, value);
    }

    /** Digits past the 38 that a decimal holds are rounded off if they follow the point. */
    static Literal decimal(BigDecimal value) {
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
    static Literal convert(Literal literal, int sqlType, int scale, ZoneId zone) {
        Object value = literal.value();
        if (value == null) {
            return literal;
        }
        if (sqlType == Types.DECIMAL || sqlType == Types.NUMERIC) {
            BigDecimal decimal = JdbcValues.toDecimal(value);
            return decimal(scale < 0 ? decimal : decimal.setScale(scale, RoundingMode.HALF_UP));
        }
        DataType type = switch (sqlType) {
            case Types.BIT, Types.BOOLEAN -> DataType.BOOLEAN;
            case Types.TINYINT -> DataType.TINYINT;
            case Types.SMALLINT -> DataType.SMALLINT;
            case Types.INTEGER -> DataType.INT;
            case Types.BIGINT -> DataType.BIGINT;
            case Types.REAL -> DataType.FLOAT;
            case Types.FLOAT, Types.DOUBLE -> DataType.DOUBLE;
            case Types.CHAR, Types.VARCHAR, Types.LONGVARCHAR, Types.NCHAR, Types.NVARCHAR, Types.CLOB ->
                DataType.STRING;
            case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB -> DataType.BINARY;
            case Types.DATE -> DataType.DATE;
            case Types.TIMESTAMP -> value instanceof Instant ? DataType.TIMESTAMP : DataType.TIMESTAMP_NTZ;
            case Types.TIMESTAMP_WITH_TIMEZONE -> DataType.TIMESTAMP;
            default -> literal.type();
        };
        return new Literal(type, JdbcValues.cast(literal.type(), value, type, zone));
    }

    private static Object standardForm(Object value) {
        if (value instanceof java.sql.Date date) {
            return date.toLocalDate();
        } else if (value instanceof java.util.Date time && !(value instanceof java.sql.Time)) {
            return time.toInstant().truncatedTo(ChronoUnit.MICROS);
        } else if (value instanceof OffsetDateTime time) {
            return time.toInstant();
        } else if (value instanceof ZonedDateTime time) {
            return time.toInstant();
        } else if (value instanceof BigInteger integer) {
            return new BigDecimal(integer);
        } else if (value instanceof byte[] bytes) {
            return bytes.clone();
        } else if (value instanceof CharSequence || value instanceof Character || value instanceof UUID) {
            return value.toString();
        }
        return value;
    }
}
