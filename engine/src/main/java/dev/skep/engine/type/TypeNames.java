package dev.skep.engine.type;

import dev.skep.connector.DataType;
import dev.skep.connector.DataType.DecimalType;
import dev.skep.connector.DataType.IntervalType;
import dev.skep.connector.DataType.IntervalUnit;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The words that name types, and the parameters that each may have. Names are given in upper case. */
public final class TypeNames {
    /** What DECIMAL means by itself. */
    public static final DecimalType DEFAULT_DECIMAL = new DecimalType(10, 0);

    private TypeNames() {}

    /** Null unless the word names a type that has no parameters. */
    public static @Nullable DataType simple(String name) {
        return switch (name) {
            case "BOOLEAN" -> DataType.BOOLEAN;
            case "TINYINT", "BYTE" -> DataType.TINYINT;
            case "SMALLINT", "SHORT" -> DataType.SMALLINT;
            case "INT", "INTEGER" -> DataType.INT;
            case "BIGINT", "LONG" -> DataType.BIGINT;
            case "FLOAT", "REAL" -> DataType.FLOAT;
            case "DOUBLE" -> DataType.DOUBLE;
            case "STRING" -> DataType.STRING;
            case "BINARY" -> DataType.BINARY;
            case "DATE" -> DataType.DATE;
            case "TIMESTAMP", "TIMESTAMP_LTZ" -> DataType.TIMESTAMP;
            case "TIMESTAMP_NTZ" -> DataType.TIMESTAMP_NTZ;
            case "VOID" -> DataType.VOID;
            default -> null;
        };
    }

    public static boolean isDecimal(String name) {
        return name.equals("DECIMAL") || name.equals("DEC") || name.equals("NUMERIC");
    }

    public static boolean isValidDecimal(long precision, int scale) {
        return precision >= 1 && precision <= DecimalType.MAX_PRECISION && scale <= precision;
    }

    /** An interval's units go from larger to smaller, and are either years and months or days and less. */
    public static boolean isValidInterval(IntervalUnit start, IntervalUnit end) {
        return start.compareTo(end) <= 0
                && new IntervalType(start, end).kind() == new IntervalType(start, start).kind();
    }

    /** The name in Spark's JSON and in its printSchema, which for a nested type leaves out the children. */
    public static String inSpark(DataType type) {
        return switch (type.kind()) {
            case TINYINT -> "byte";
            case SMALLINT -> "short";
            case INT -> "integer";
            case BIGINT -> "long";
            case ARRAY, MAP, STRUCT -> type.kind().name().toLowerCase(Locale.ROOT);
            default -> type.toString();
        };
    }
}
