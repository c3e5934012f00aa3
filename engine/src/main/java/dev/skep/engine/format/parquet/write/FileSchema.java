package dev.skep.engine.format.parquet.write;

import dev.skep.connector.DataType;
import dev.skep.connector.DataType.ArrayType;
import dev.skep.connector.DataType.DecimalType;
import dev.skep.connector.DataType.StructType;
import dev.skep.connector.Field;
import dev.skep.engine.error.Condition;
import dev.skep.engine.format.FieldId;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.DateType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.IntType;
import org.apache.parquet.format.ListType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.MapType;
import org.apache.parquet.format.MicroSeconds;
import org.apache.parquet.format.MilliSeconds;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.StringType;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.TimestampType;
import org.apache.parquet.format.Type;

/** The Parquet schema that Spark would write for some columns. */
final class FileSchema {
    /** A leaf of the schema. */
    record Column(DataType type, SchemaElement element, List<String> path, int maxRepetition, int maxDefinition) {}

    private final List<SchemaElement> elements = new ArrayList<>();
    private final List<Column> columns = new ArrayList<>();
    private final List<SchemaElement> ancestors = new ArrayList<>();

    private final WriteOptions options;

    FileSchema(List<Field> fields, WriteOptions options) {
        this.options = options;
        elements.add(new SchemaElement("spark_schema").setNum_children(fields.size()));
        addFields(fields);
    }

    List<SchemaElement> elements() {
        return elements;
    }

    List<Column> columns() {
        return columns;
    }

    /** Gives each field its id. The repeated group within a list or a map is no field, and gets none. */
    void number(List<FieldId> ids) {
        number(ids, elements.listIterator(1));
    }

    private static void number(List<FieldId> ids, Iterator<SchemaElement> elements) {
        for (FieldId field : ids) {
            SchemaElement element = elements.next();
            if (element.repetition_type == FieldRepetitionType.REPEATED) {
                element = elements.next();
            }
            element.setField_id(field.id());
            number(field.children(), elements);
        }
    }

    private void addFields(List<Field> fields) {
        fields.forEach(field -> add(field.name(), field.type(), FieldRepetitionType.OPTIONAL));
    }

    private void add(String name, DataType type, FieldRepetitionType repetition) {
        int depth = ancestors.size();
        SchemaElement element = enter(name, repetition);
        if (type instanceof StructType struct) {
            element.setNum_children(struct.fields().size());
            addFields(struct.fields());
        } else if (type instanceof ArrayType array) {
            annotate(element.setNum_children(1), ConvertedType.LIST, LogicalType.LIST(new ListType()));
            enter(options.legacyFormat() ? "bag" : "list", FieldRepetitionType.REPEATED)
                    .setNum_children(1);
            add(options.legacyFormat() ? "array" : "element", array.element(), FieldRepetitionType.OPTIONAL);
        } else if (type instanceof DataType.MapType map) {
            annotate(element.setNum_children(1), ConvertedType.MAP, LogicalType.MAP(new MapType()));
            enter("key_value", FieldRepetitionType.REPEATED).setNum_children(2);
            add("key", map.key(), FieldRepetitionType.REQUIRED);
            add("value", map.value(), FieldRepetitionType.OPTIONAL);
        } else {
            addColumn(element, type);
        }
        ancestors.subList(depth, ancestors.size()).clear();
    }

    private SchemaElement enter(String name, FieldRepetitionType repetition) {
        SchemaElement element = new SchemaElement(name).setRepetition_type(repetition);
        elements.add(element);
        ancestors.add(element);
        return element;
    }

    private void addColumn(SchemaElement element, DataType type) {
        List<String> path = new ArrayList<>();
        int repetition = 0;
        int definition = 0;
        for (SchemaElement ancestor : ancestors) {
            path.add(ancestor.name);
            repetition += ancestor.repetition_type == FieldRepetitionType.REPEATED ? 1 : 0;
            definition += ancestor.repetition_type == FieldRepetitionType.REQUIRED ? 0 : 1;
        }
        columns.add(new Column(type, describe(element, type), path, repetition, definition));
    }

    private SchemaElement describe(SchemaElement element, DataType type) {
        return switch (type.kind()) {
            case BOOLEAN -> element.setType(Type.BOOLEAN);
            case TINYINT ->
                annotate(
                        element.setType(Type.INT32),
                        ConvertedType.INT_8,
                        LogicalType.INTEGER(new IntType((byte) 8, true)));
            case SMALLINT ->
                annotate(
                        element.setType(Type.INT32),
                        ConvertedType.INT_16,
                        LogicalType.INTEGER(new IntType((byte) 16, true)));
            case INT, YEAR_MONTH_INTERVAL -> element.setType(Type.INT32);
            case BIGINT, DAY_TIME_INTERVAL -> element.setType(Type.INT64);
            case FLOAT -> element.setType(Type.FLOAT);
            case DOUBLE -> element.setType(Type.DOUBLE);
            case DECIMAL -> describeDecimal(element, (DecimalType) type);
            case STRING ->
                annotate(element.setType(Type.BYTE_ARRAY), ConvertedType.UTF8, LogicalType.STRING(new StringType()));
            case BINARY -> element.setType(Type.BYTE_ARRAY);
            case DATE -> annotate(element.setType(Type.INT32), ConvertedType.DATE, LogicalType.DATE(new DateType()));
            case TIMESTAMP -> describeTimestamp(element, options.timestamps(), true);
            case TIMESTAMP_NTZ -> describeTimestamp(element, WriteOptions.Timestamps.TIMESTAMP_MICROS, false);
            default ->
                throw Condition.UNSUPPORTED_DATA_TYPE_FOR_DATASOURCE.error(
                        "Parquet cannot store `" + element.name + "`, of type " + type + ".");
        };
    }

    private static SchemaElement describeTimestamp(
            SchemaElement element, WriteOptions.Timestamps form, boolean instant) {
        if (form == WriteOptions.Timestamps.INT96) {
            return element.setType(Type.INT96);
        }
        boolean millis = form == WriteOptions.Timestamps.TIMESTAMP_MILLIS;
        return annotate(
                element.setType(Type.INT64),
                millis ? ConvertedType.TIMESTAMP_MILLIS : ConvertedType.TIMESTAMP_MICROS,
                LogicalType.TIMESTAMP(new TimestampType(
                        instant, millis ? TimeUnit.MILLIS(new MilliSeconds()) : TimeUnit.MICROS(new MicroSeconds()))));
    }

    private SchemaElement describeDecimal(SchemaElement element, DecimalType type) {
        if (type.fitsLong() && !options.legacyFormat()) {
            element.setType(type.precision() <= 9 ? Type.INT32 : Type.INT64);
        } else {
            element.setType(Type.FIXED_LEN_BYTE_ARRAY)
                    .setType_length(BigInteger.TEN.pow(type.precision()).bitLength() / 8 + 1);
        }
        return annotate(
                element.setPrecision(type.precision()).setScale(type.scale()),
                ConvertedType.DECIMAL,
                LogicalType.DECIMAL(new org.apache.parquet.format.DecimalType(type.scale(), type.precision())));
    }

    private static SchemaElement annotate(SchemaElement element, ConvertedType converted, LogicalType logical) {
        return element.setConverted_type(converted).setLogicalType(logical);
    }
}
