package dev.skep.jdbc.type;

import dev.skep.connector.DataType;
import dev.skep.connector.DataType.BoundedString;
import dev.skep.connector.DataType.DecimalType;
import java.math.BigDecimal;
import java.sql.Types;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Period;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How JDBC describes each of Skep's types. */
public final class JdbcTypes {
    /** The classes that stand for one type as they are, and to which a column can be cast. */
    public static final Map<Class<?>, DataType> BY_CLASS = Map.ofEntries(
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
            Map.entry(LocalDateTime.class, DataType.TIMESTAMP_NTZ));

    private JdbcTypes() {}

    /** The type's code, the class that {@code getObject} returns, and its length in digits or characters. */
    public record JdbcType(int code, Class<?> javaClass, int precision) {}

    public static JdbcType of(DataType type) {
        return switch (type.kind()) {
            case VOID -> new JdbcType(Types.NULL, Object.class, 0);
            case BOOLEAN -> new JdbcType(Types.BOOLEAN, Boolean.class, 1);
            case TINYINT -> new JdbcType(Types.TINYINT, Byte.class, 3);
            case SMALLINT -> new JdbcType(Types.SMALLINT, Short.class, 5);
            case INT -> new JdbcType(Types.INTEGER, Integer.class, 10);
            case BIGINT -> new JdbcType(Types.BIGINT, Long.class, 19);
            case FLOAT -> new JdbcType(Types.REAL, Float.class, 7);
            case DOUBLE -> new JdbcType(Types.DOUBLE, Double.class, 15);
            case DECIMAL -> new JdbcType(Types.DECIMAL, BigDecimal.class, ((DecimalType) type).precision());
            case STRING ->
                type instanceof BoundedString bounded
                        ? new JdbcType(bounded.padded() ? Types.CHAR : Types.VARCHAR, String.class, bounded.length())
                        : new JdbcType(Types.VARCHAR, String.class, Integer.MAX_VALUE);
            case BINARY -> new JdbcType(Types.BINARY, byte[].class, Integer.MAX_VALUE);
            case DATE -> new JdbcType(Types.DATE, java.sql.Date.class, 10);
            case TIMESTAMP, TIMESTAMP_NTZ -> new JdbcType(Types.TIMESTAMP, java.sql.Timestamp.class, 26);
            case YEAR_MONTH_INTERVAL -> new JdbcType(Types.OTHER, Period.class, 0);
            case DAY_TIME_INTERVAL -> new JdbcType(Types.OTHER, Duration.class, 0);
            case CALENDAR_INTERVAL -> new JdbcType(Types.OTHER, String.class, 0);
            case ARRAY -> new JdbcType(Types.ARRAY, java.sql.Array.class, 0);
            case MAP -> new JdbcType(Types.JAVA_OBJECT, Map.class, 0);
            case STRUCT -> new JdbcType(Types.STRUCT, java.sql.Struct.class, 0);
        };
    }

    /** The type that a code of {@link Types} asks for, or null if it names none by itself. */
    public static @Nullable DataType forCode(int code) {
        return switch (code) {
            case Types.BIT, Types.BOOLEAN -> DataType.BOOLEAN;
            case Types.TINYINT -> DataType.TINYINT;
            case Types.SMALLINT -> DataType.SMALLINT;
            case Types.INTEGER -> DataType.INT;
            case Types.BIGINT -> DataType.BIGINT;
            case Types.REAL -> DataType.FLOAT;
            case Types.FLOAT, Types.DOUBLE -> DataType.DOUBLE;
            case Types.DECIMAL, Types.NUMERIC -> JdbcTypeNames.parse("DECIMAL");
            case Types.CHAR,
                    Types.VARCHAR,
                    Types.LONGVARCHAR,
                    Types.NCHAR,
                    Types.NVARCHAR,
                    Types.LONGNVARCHAR,
                    Types.CLOB,
                    Types.NCLOB -> DataType.STRING;
            case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB -> DataType.BINARY;
            case Types.DATE -> DataType.DATE;
            case Types.TIMESTAMP -> DataType.TIMESTAMP_NTZ;
            case Types.TIMESTAMP_WITH_TIMEZONE -> DataType.TIMESTAMP;
            default -> null;
        };
    }

    /** The name without the length or precision, as {@code getTypeInfo} lists it. */
    public static String name(DataType type) {
        return type.kind().isNested()
                ? type.toString()
                : type.toString().replaceFirst("\\(.*", "").toUpperCase(Locale.ROOT);
    }

    public static int scale(DataType type) {
        if (type instanceof DecimalType decimal) {
            return decimal.scale();
        }
        return of(type).code == Types.TIMESTAMP ? 6 : 0;
    }
}
