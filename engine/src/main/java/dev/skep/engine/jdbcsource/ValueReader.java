package dev.skep.engine.jdbcsource;

import dev.skep.connector.ConnectorException;
import dev.skep.connector.DataType;
import dev.skep.connector.DataType.DecimalType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.Array;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads one column's values as the Java class of its type in Skep. */
interface ValueReader {
    @Nullable
    Object read(ResultSet rows, int index) throws SQLException;

    /** Skep compares a CHAR as padded, and only some databases send it so. */
    default ValueReader paddedAs(DataType declared) {
        if (!(declared instanceof DataType.BoundedString text && text.padded())) {
            return this;
        }
        return (rows, index) -> read(rows, index) instanceof String value
                ? value + " ".repeat(Math.max(0, text.length() - value.codePointCount(0, value.length())))
                : null;
    }

    static ValueReader of(DataType type, SourceColumn column, ZoneId zone) {
        return switch (type.kind()) {
            case BOOLEAN -> (rows, index) -> unlessNull(rows.getBoolean(index), rows);
            case TINYINT -> (rows, index) -> unlessNull(rows.getByte(index), rows);
            case SMALLINT -> (rows, index) -> unlessNull(rows.getShort(index), rows);
            case INT -> (rows, index) -> unlessNull(rows.getInt(index), rows);
            case BIGINT -> (rows, index) -> unlessNull(rows.getLong(index), rows);
            case FLOAT -> (rows, index) -> unlessNull(rows.getFloat(index), rows);
            case DOUBLE -> (rows, index) -> unlessNull(rows.getDouble(index), rows);
            case DECIMAL -> (rows, index) -> fitted(rows.getBigDecimal(index), (DecimalType) type, column);
            case STRING -> ResultSet::getString;
            case BINARY -> ResultSet::getBytes;
            case DATE -> (rows, index) -> Times.date(rows, index, column, zone);
            case TIMESTAMP -> (rows, index) -> Times.instant(rows, index, column, zone);
            case TIMESTAMP_NTZ -> (rows, index) -> Times.clock(rows, index, column, zone);
            case ARRAY -> ofArray(((DataType.ArrayType) type).element(), column, zone);
            default ->
                throw ConnectorException.unsupported(
                        "Skep cannot read the database's column `" + column.name() + "` as " + type + ".");
        };
    }

    private static ValueReader ofArray(DataType elementType, SourceColumn column, ZoneId zone) {
        boolean nested = elementType instanceof DataType.ArrayType;
        ValueReader element = of(elementType, nested ? column : column.element(), zone);
        return (rows, index) -> {
            Array array = rows.getArray(index);
            if (array == null) {
                return null;
            }
            List<@Nullable Object> values = new ArrayList<>();
            try (ResultSet items = array.getResultSet()) {
                while (items.next()) {
                    if (values.isEmpty()
                            && nested != (items.getObject(2) instanceof Array)
                            && items.getString(2) != null) {
                        throw new SQLException(
                                "The arrays in `" + column.name() + "` differ in their dimensions. Read them as STRING,"
                                        + " with customSchema.",
                                "2202E");
                    }
                    values.add(element.read(items, 2));
                }
            }
            return values;
        };
    }

    private static @Nullable Object unlessNull(Object value, ResultSet rows) throws SQLException {
        return rows.wasNull() ? null : value;
    }

    private static @Nullable BigDecimal fitted(@Nullable BigDecimal value, DecimalType type, SourceColumn column) {
        BigDecimal rounded = value == null ? null : value.setScale(type.scale(), RoundingMode.HALF_UP);
        if (rounded != null && rounded.precision() > type.precision()) {
            throw new ConnectorException(
                    "NUMERIC_VALUE_OUT_OF_RANGE",
                    "22003",
                    "A value of `" + column.name() + "` does not fit " + type + ". Choose a type with customSchema.",
                    null);
        }
        return rounded;
    }
}
