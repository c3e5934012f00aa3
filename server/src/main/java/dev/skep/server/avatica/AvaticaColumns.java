package dev.skep.server.avatica;

import dev.skep.connector.DataType;
import dev.skep.connector.Field;
import dev.skep.engine.error.Condition;
import dev.skep.jdbc.result.JdbcValues;
import dev.skep.jdbc.result.Signatures;
import dev.skep.jdbc.type.JdbcTypes;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.calcite.avatica.ColumnMetaData;
import org.apache.calcite.avatica.ColumnMetaData.AvaticaType;
import org.apache.calcite.avatica.ColumnMetaData.Rep;
import org.apache.calcite.avatica.Meta;
import org.jspecify.annotations.Nullable;

/**
 * Columns and values as Avatica's own clients read them. A timestamp is milliseconds on the session's wall clock. Maps
 * and intervals, which Avatica lacks, are text.
 */
enum AvaticaColumns {
    PROTOBUF,
    JSON;

    /** JSON has no infinity, but this becomes one when it is read as a double. */
    private static final BigDecimal BEYOND_DOUBLE = new BigDecimal("1e999");

    Meta.Signature signature(String sql, List<Field> columns, List<DataType> parameters) {
        return Meta.Signature.create(
                describe(columns),
                sql,
                parameters.stream().map(Signatures::parameter).toList(),
                Meta.CursorFactory.LIST,
                Meta.StatementType.SELECT);
    }

    List<@Nullable Object> row(List<Field> columns, List<?> values, ZoneId zone) {
        List<@Nullable Object> row = new ArrayList<>(values.size());
        for (int i = 0; i < values.size(); i++) {
            row.add(value(columns.get(i).type(), values.get(i), zone));
        }
        return row;
    }

    static Map<Meta.DatabaseProperty, Object> databaseProperties() {
        return Map.of(Meta.DatabaseProperty.GET_DEFAULT_TRANSACTION_ISOLATION, Connection.TRANSACTION_READ_COMMITTED);
    }

    private @Nullable Object value(DataType type, @Nullable Object value, ZoneId zone) {
        if (value == null) {
            return null;
        }
        return switch (type.kind()) {
            case FLOAT, DOUBLE -> this == JSON ? inJson((Number) value) : value;
            case DATE -> Integer.valueOf((int) ((LocalDate) value).toEpochDay());
            case TIMESTAMP -> millis(LocalDateTime.ofInstant((Instant) value, zone));
            case TIMESTAMP_NTZ -> millis((LocalDateTime) value);
            case ARRAY -> {
                List<@Nullable Object> elements = new ArrayList<>();
                ((List<?>) value)
                        .forEach(element -> elements.add(value(((DataType.ArrayType) type).element(), element, zone)));
                yield elements;
            }
            case STRUCT ->
                isText(type)
                        ? JdbcValues.cast(type, value, DataType.STRING, zone)
                        : row(((DataType.StructType) type).fields(), (List<?>) value, zone);
            default -> isText(type) ? JdbcValues.cast(type, value, DataType.STRING, zone) : value;
        };
    }

    private List<ColumnMetaData> describe(List<Field> columns) {
        return IntStream.range(0, columns.size())
                .mapToObj(i -> describe(i, columns.get(i)))
                .toList();
    }

    private ColumnMetaData describe(int ordinal, Field field) {
        Field shown = isText(field.type()) ? new Field(field.name(), DataType.STRING) : field;
        ColumnMetaData usual =
                Signatures.of("", List.of(shown), List.of()).columns.get(0);
        return new ColumnMetaData(
                ordinal,
                usual.autoIncrement,
                usual.caseSensitive,
                usual.searchable,
                usual.currency,
                usual.nullable,
                usual.signed,
                usual.displaySize,
                usual.label,
                usual.columnName,
                usual.schemaName,
                usual.precision,
                /* scale= */ usual.type.id == Types.TIMESTAMP ? 3 : usual.scale,
                usual.tableName,
                usual.catalogName,
                type(field.type()),
                usual.readOnly,
                usual.writable,
                usual.definitelyWritable,
                usual.columnClassName);
    }

    private AvaticaType type(DataType type) {
        if (type instanceof DataType.ArrayType array) {
            return ColumnMetaData.array(type(array.element()), JdbcTypes.name(type), Rep.ARRAY);
        }
        if (type instanceof DataType.StructType struct && !isText(type)) {
            return ColumnMetaData.struct(describe(struct.fields()));
        }
        Rep rep = switch (type.kind()) {
            case BOOLEAN -> Rep.BOOLEAN;
            case TINYINT -> Rep.BYTE;
            case SMALLINT -> Rep.SHORT;
            case INT, DATE -> Rep.INTEGER;
            case BIGINT, TIMESTAMP, TIMESTAMP_NTZ -> Rep.LONG;
            case FLOAT -> Rep.FLOAT;
            case DOUBLE -> Rep.DOUBLE;
            case DECIMAL -> Rep.NUMBER;
            case BINARY -> this == JSON ? Rep.STRING : Rep.BYTE_STRING;
            default -> Rep.STRING;
        };
        // JSON's numbers come back as whichever class fits them.
        return ColumnMetaData.scalar(
                isText(type) ? Types.VARCHAR : JdbcTypes.of(type).code(),
                JdbcTypes.name(type),
                this == JSON && Number.class.isAssignableFrom(rep.clazz) ? Rep.NUMBER : rep);
    }

    private boolean isText(DataType type) {
        return switch (type.kind()) {
            case VOID, MAP, YEAR_MONTH_INTERVAL, DAY_TIME_INTERVAL, CALENDAR_INTERVAL -> true;
            // The client cannot read its own JSON for a struct's type.
            case STRUCT -> this == JSON;
            default -> false;
        };
    }

    private static Long millis(LocalDateTime wallClock) {
        return wallClock.toInstant(ZoneOffset.UTC).toEpochMilli();
    }

    private static Number inJson(Number value) {
        double number = value.doubleValue();
        if (Double.isNaN(number)) {
            throw Condition.NUMERIC_VALUE_OUT_OF_RANGE.error(
                    "Avatica's JSON cannot carry NaN. Connect with serialization=protobuf, or cast the column to STRING.");
        }
        return Double.isFinite(number) ? value : number > 0 ? BEYOND_DOUBLE : BEYOND_DOUBLE.negate();
    }
}
