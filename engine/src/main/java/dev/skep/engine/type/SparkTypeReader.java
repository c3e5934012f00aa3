package dev.skep.engine.type;

import com.fasterxml.jackson.databind.JsonNode;
import dev.skep.connector.DataType;
import dev.skep.connector.Field;
import java.util.ArrayList;
import java.util.List;

/** Reads the JSON that {@link SparkTypes} writes. Each use of it says what the leaves mean. */
@FunctionalInterface
public interface SparkTypeReader {
    /** Reads what is no array, map or struct: a type's name, or an object such as a user-defined type's. */
    DataType leaf(JsonNode type);

    /** Reads the type of a struct's field, whose metadata is ignored unless this is overridden. */
    default DataType typeOfField(JsonNode field) {
        return read(field.path("type"));
    }

    default DataType read(JsonNode type) {
        return switch (type.path("type").asText()) {
            case "array" -> new DataType.ArrayType(read(type.path("elementType")));
            case "map" -> new DataType.MapType(read(type.path("keyType")), read(type.path("valueType")));
            case "struct" -> {
                List<Field> fields = new ArrayList<>();
                for (JsonNode field : type.path("fields")) {
                    fields.add(new Field(field.path("name").asText(), typeOfField(field)));
                }
                yield new DataType.StructType(fields);
            }
            default -> leaf(type);
        };
    }
}
