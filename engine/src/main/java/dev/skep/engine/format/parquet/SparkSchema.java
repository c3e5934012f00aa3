package dev.skep.engine.format.parquet;

import com.fasterxml.jackson.core.JsonProcessingException;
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
