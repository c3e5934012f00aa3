package dev.skep.engine.vector;

import dev.skep.connector.DataType;
import dev.skep.connector.DataType.DecimalType;
import dev.skep.connector.Field;
import java.util.List;

/** How a type's values lie in memory. Many types share a layout, so that one loop serves them all. */
public enum Layout {
    LONG,
    DOUBLE,
    WIDE_DECIMAL,
    BYTES,
    ARRAY,
    MAP,
    STRUCT;

    public static Layout of(DataType type) {
        return switch (type.kind()) {
            case VOID, BOOLEAN, TINYINT, SMALLINT, INT, BIGINT, DATE, TIMESTAMP, TIMESTAMP_NTZ -> LONG;
            case YEAR_MONTH_INTERVAL, DAY_TIME_INTERVAL -> LONG;
            case FLOAT, DOUBLE -> DOUBLE;
            case DECIMAL -> ((DecimalType) type).fitsLong() ? LONG : WIDE_DECIMAL;
            case STRING, BINARY -> BYTES;
            case ARRAY -> ARRAY;
            case MAP -> MAP;
            case STRUCT, CALENDAR_INTERVAL -> STRUCT;
        };
    }

    /** The types of the child vectors of a nested layout: the element, the key and value, or the fields. */
    public static List<DataType> childTypes(DataType type) {
        return switch (type.kind()) {
            case ARRAY -> List.of(((DataType.ArrayType) type).element());
            case MAP -> List.of(((DataType.MapType) type).key(), ((DataType.MapType) type).value());
            case STRUCT -> Field.types(((DataType.StructType) type).fields());
            case CALENDAR_INTERVAL -> List.of(DataType.INT, DataType.INT, DataType.BIGINT);
            default -> List.of();
        };
    }
}
