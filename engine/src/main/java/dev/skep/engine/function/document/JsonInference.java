package dev.skep.engine.function.document;

import static dev.skep.connector.DataType.BIGINT;
import static dev.skep.connector.DataType.BOOLEAN;
import static dev.skep.connector.DataType.DOUBLE;
import static dev.skep.connector.DataType.STRING;
import static dev.skep.connector.DataType.VOID;

import com.fasterxml.jackson.databind.JsonNode;
import dev.skep.connector.DataType;
import dev.skep.connector.DataType.ArrayType;
import dev.skep.connector.DataType.DecimalType;
import dev.skep.connector.DataType.StructType;
import dev.skep.connector.Field;
import dev.skep.engine.function.Coercion;
import dev.skep.engine.function.EvalMode;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the type of a JSON value, as Spark does. */
public final class JsonInference {
    private final boolean primitivesAsString;
    private final boolean prefersDecimal;
    private final boolean dropsNullFields;
    private final @Nullable FieldText timestamps;

    public JsonInference(Options options) {
        primitivesAsString = options.flag("primitivesAsString", false);
        prefersDecimal = options.flag("prefersDecimal", false);
        dropsNullFields = options.flag("dropFieldIfAllNull", false);
        timestamps = options.flag("inferTimestamp", false) ? new FieldText(options) : null;
    }

    DataType typeOf(JsonNode node) {
        return Objects.requireNonNullElse(settle(infer(node)), STRING);
    }

    /** The type of one value, in which VOID stands for what is not yet known. */
    public DataType infer(JsonNode node) {
        if (node.isObject()) {
            Map<String, DataType> fields = new TreeMap<>();
            node.fieldNames().forEachRemaining(name -> fields.put(name, infer(node.get(name))));
            return struct(fields);
        }
        if (node.isArray()) {
            DataType element = VOID;
            for (JsonNode child : node) {
                element = merge(element, infer(child));
            }
            return new ArrayType(element);
        }
        if (node.isNull() || node.asText().isEmpty()) {
            return VOID;
        }
        if (node.isTextual() && timestamps != null && timestamps.read(DataType.TIMESTAMP, node.asText()) != null) {
            return DataType.TIMESTAMP;
        }
        if (node.isTextual() || primitivesAsString) {
            return STRING;
        }
        if (node.isBoolean()) {
            return BOOLEAN;
        }
        if (node.isIntegralNumber() && node.canConvertToLong()) {
            return BIGINT;
        }
        if (node.isIntegralNumber() || (prefersDecimal && node.isBigDecimal())) {
            BigDecimal number = node.decimalValue();
            int precision = Math.max(number.precision(), number.scale());
            return precision <= DecimalType.MAX_PRECISION && number.scale() >= 0
                    ? new DecimalType(precision, number.scale())
                    : DOUBLE;
        }
        return DOUBLE;
    }

    public static DataType merge(DataType left, DataType right) {
        if (left instanceof StructType a && right instanceof StructType b) {
            Map<String, DataType> fields = new TreeMap<>();
            Stream.concat(a.fields().stream(), b.fields().stream())
                    .forEach(field -> fields.merge(field.name(), field.type(), JsonInference::merge));
            return struct(fields);
        }
        if (left instanceof ArrayType a && right instanceof ArrayType b) {
            return new ArrayType(merge(a.element(), b.element()));
        }
        List<DataType> both = List.of(left, right);
        return both.contains(STRING)
                ? STRING
                : Coercion.commonType(both, EvalMode.ANSI).orElse(STRING);
    }

    /** What was only ever null becomes STRING, and a struct without fields is dropped. */
    public @Nullable DataType settle(DataType type) {
        if (type instanceof StructType struct) {
            Map<String, DataType> fields = new TreeMap<>();
            for (Field field : struct.fields()) {
                DataType settled = settle(field.type());
                if (settled != null) {
                    fields.put(field.name(), settled);
                }
            }
            return fields.isEmpty() ? null : struct(fields);
        }
        if (type instanceof ArrayType array) {
            DataType element = settle(array.element());
            return element == null ? null : new ArrayType(element);
        }
        return !type.equals(VOID) ? type : dropsNullFields ? null : STRING;
    }

    private static DataType struct(Map<String, DataType> fields) {
        return new StructType(fields.entrySet().stream()
                .map(field -> new Field(field.getKey(), field.getValue()))
                .toList());
    }
}
