package dev.skep.jdbc.result;

import static java.util.Objects.requireNonNull;

import dev.skep.connector.DataType;
import dev.skep.engine.error.Condition;
import dev.skep.jdbc.type.JdbcTypes;
import java.lang.invoke.MethodType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a value that is not NULL as the class that {@code getObject} was asked for. */
final class ClassConversions {
    private static final Pattern TIME_OF_DAY = Pattern.compile("\\d\\d:\\d\\d(:\\d\\d(\\.\\d{1,9})?)?");

    private ClassConversions() {}

    @SuppressWarnings("unchecked") // int.class is a Class<Integer>.
    static <T> Class<T> boxed(Class<T> type) {
        return type.isPrimitive()
                ? (Class<T>) MethodType.methodType(type).wrap().returnType()
                : type;
    }

    /** The result is of another class if there is no such conversion. */
    static @Nullable Object convert(ColumnAccessor column, Class<?> wanted, ZoneId zone) throws SQLException {
        DataType target = JdbcTypes.BY_CLASS.get(wanted);
        try {
            return target == null ? uncast(column, wanted, zone) : column.as(target);
        } catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
            throw Condition.CAST_INVALID_INPUT.error(
                    "The value '" + column.getString() + "' cannot be read as " + wanted.getName() + ".");
        }
    }

    private static @Nullable Object uncast(ColumnAccessor column, Class<?> wanted, ZoneId zone) throws SQLException {
        if (wanted == BigDecimal.class) {
            return column.getBigDecimal();
        } else if (wanted == BigInteger.class) {
            return ((BigDecimal) requireNonNull(column.as(new DataType.DecimalType(38, 0)))).toBigInteger();
        } else if (wanted == UUID.class) {
            return UUID.fromString(column.getString());
        } else if (wanted == java.sql.Date.class) {
            return column.getDate(null);
        } else if (wanted == java.sql.Time.class) {
            return column.getTime(null);
        } else if (wanted == java.sql.Timestamp.class || wanted == java.util.Date.class) {
            return column.getTimestamp(null);
        } else if (wanted == java.sql.Blob.class) {
            return column.getBlob();
        } else if (wanted == java.sql.Clob.class || wanted == java.sql.NClob.class) {
            return column.getNClob();
        } else if (wanted == LocalTime.class) {
            return column.getObject() instanceof String text
                            && TIME_OF_DAY.matcher(text).matches()
                    ? LocalTime.parse(text)
                    : ((LocalDateTime) requireNonNull(column.as(DataType.TIMESTAMP_NTZ))).toLocalTime();
        } else if (wanted == ZonedDateTime.class || wanted == OffsetDateTime.class) {
            ZonedDateTime time = ((Instant) requireNonNull(column.as(DataType.TIMESTAMP))).atZone(zone);
            return wanted == ZonedDateTime.class ? time : time.toOffsetDateTime();
        }
        Object value = column.getObject();
        if (value instanceof SkepArray array && (wanted.isArray() || wanted == List.class)) {
            return wanted.isArray() ? array.getArray() : Arrays.asList((Object[]) array.getArray());
        }
        return value;
    }
}
