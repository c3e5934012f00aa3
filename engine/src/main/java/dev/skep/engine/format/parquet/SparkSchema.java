package dev.skep.engine.format.parquet;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.skep.connector.DataType;
import dev.skep.connector.DataType.ArrayType;
import dev.skep.connector.DataType.IntervalUnit;
import dev.skep.connector.DataType.StructType;
import dev.skep.connector.Field;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The row type that Spark keeps in a footer as JSON. Nothing else there tells an interval from an integer. */
final class SparkSchema {
    static final String KEY = "org.apache.spark.sql.parquet.row.metadata";
    private static final String INTERVAL = "interval ";

    private SparkSchema() {}

    static String toJson(DataType type) {
        StringBuilder json = new StringBuilder();
        append(type, json);
        return json.toString();
    }

    private static void append(DataType type, StringBuilder json) {
        if (type instanceof StructType struct) {
            json.append("{\"type\":\"struct\",\"fields\":[");
            String separator = "";
            for (Field field : struct.fields()) {
                JsonStringEncoder.getInstance()
                        .quoteAsString(field.name(), json.append(separator).append("{\"name\":\""));
                append(field.type(), json.append("\",\"type\":"));
                json.append(",\"nullable\":true,\"metadata\":{}}");
                separator = ",";
            }
            json.append("]}");
        } else if (type instanceof ArrayType array) {
            append(array.element(), json.append("{\"type\":\"array\",\"elementType\":"));
            json.append(",\"containsNull\":true}");
        } else if (type instanceof DataType.MapType map) {
            append(map.key(), json.append("{\"type\":\"map\",\"keyType\":"));
            append(map.value(), json.append(",\"valueType\":"));
            json.append(",\"valueContainsNull\":true}");
        } else {
            json.append('"').append(name(type)).append('"');
        }
    }

    private static String name(DataType type) {
        return switch (type.kind()) {
            case TINYINT -> "byte";
            case SMALLINT -> "short";
            case INT -> "integer";
            case BIGINT -> "long";
            case STRING -> "string";
            default -> type.toString();
        };
    }

    /** The type that a Parquet schema implies, with intervals where Spark's schema has them. */
    static DataType withIntervals(DataType type, String json) {
        try {
            return json.contains(INTERVAL) ? withIntervals(type, new ObjectMapper().readTree(json)) : type;
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static DataType withIntervals(DataType type, JsonNode json) {
        if (type instanceof StructType struct) {
            List<Field> fields = new ArrayList<>();
            for (Field field : struct.fields()) {
                JsonNode described = json.path("fields").path(fields.size()).path("type");
                fields.add(new Field(field.name(), withIntervals(field.type(), described)));
            }
            return new StructType(fields);
        }
        if (type instanceof ArrayType array) {
            return new ArrayType(withIntervals(array.element(), json.path("elementType")));
        }
        if (type instanceof DataType.MapType map) {
            return new DataType.MapType(
                    withIntervals(map.key(), json.path("keyType")), withIntervals(map.value(), json.path("valueType")));
        }
        if (!json.asText().startsWith(INTERVAL)) {
            return type;
        }
        String[] words = json.asText().toUpperCase(Locale.ROOT).split(" ", -1);
        return new DataType.IntervalType(IntervalUnit.valueOf(words[1]), IntervalUnit.valueOf(words[words.length - 1]));
    }
}
