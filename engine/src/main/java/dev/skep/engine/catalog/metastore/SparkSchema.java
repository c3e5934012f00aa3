package dev.skep.engine.catalog.metastore;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.skep.connector.DataType;
import dev.skep.connector.Field;
import dev.skep.engine.catalog.ColumnDefinition;
import dev.skep.engine.function.Coercion;
import dev.skep.engine.type.SparkTypeReader;
import dev.skep.engine.type.SparkTypes;
import dev.skep.engine.type.TypeParser;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The JSON in which Spark keeps a table's columns, with the case, types and defaults that Hive's columns lack. */
final class SparkSchema {
    public static final String KEY = "spark.sql.sources.schema";

    private static final String PARTS = KEY + ".numParts";
    private static final String PART = KEY + ".part.";
    /** The longest value that every metastore's database holds. */
    private static final int PART_LENGTH = 4000;

    private static final String BOUNDED_TYPE = "__CHAR_VARCHAR_TYPE_STRING";
    private static final String NULLABLE = "nullable";
    private static final String COMMENT = "comment";
    private static final String DEFAULT = "CURRENT_DEFAULT";
    private static final String MISSING = "EXISTS_DEFAULT";
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final SparkTypeReader TYPES = new ColumnTypes();

    private SparkSchema() {}

    /** None if the table has no such schema, or a damaged one. */
    static List<JsonNode> fields(Map<String, String> parameters) {
        String text = parameters.getOrDefault(KEY, String.join("", Parameters.list(parameters, PARTS, PART)));
        try {
            List<JsonNode> fields = new ArrayList<>();
            JSON.readTree(text).path("fields").forEach(fields::add);
            return fields;
        } catch (JsonProcessingException e) {
            return List.of();
        }
    }

    /** @throws IllegalArgumentException if Skep has no such type */
    static ColumnDefinition column(JsonNode field) {
        JsonNode metadata = field.path("metadata");
        return new ColumnDefinition(
                field.path("name").asText(),
                TYPES.typeOfField(field),
                metadata.path(COMMENT).textValue(),
                metadata.path(DEFAULT).textValue(),
                metadata.path(MISSING).textValue(),
                !field.path(NULLABLE).asBoolean(true));
    }

    /** A column that is there already keeps what Skep does not know of it. */
    static void store(List<ColumnDefinition> columns, Map<String, String> parameters) {
        Map<String, JsonNode> known = new HashMap<>();
        fields(parameters).forEach(field -> known.put(field.path("name").asText(), field));
        ObjectNode schema = JSON.createObjectNode().put("type", "struct");
        ArrayNode fields = schema.putArray("fields");
        for (ColumnDefinition column : columns) {
            JsonNode old = known.get(column.name());
            ObjectNode field = old != null && TYPES.typeOfField(old).equals(column.type())
                    ? (ObjectNode) old
                    : field(column.toField());
            field.put(NULLABLE, !column.refusesNull());
            ObjectNode metadata = field.withObject("/metadata");
            if (!Coercion.unbounded(column.type()).equals(column.type())) {
                metadata.put(BOUNDED_TYPE, column.type().toString());
            }
            metadata.put(COMMENT, column.comment())
                    .put(DEFAULT, column.defaultSql())
                    .put(MISSING, column.missingSql());
            metadata.properties().removeIf(entry -> entry.getValue().isNull());
            fields.add(field);
        }
        parameters.keySet().removeIf(key -> key.equals(KEY) || key.equals(PARTS) || key.startsWith(PART));
        List<String> parts = split(schema.toString());
        if (parts.size() == 1) {
            parameters.put(KEY, parts.get(0));
        } else {
            Parameters.putList(parameters, PARTS, PART, parts);
        }
    }

    private static List<String> split(String text) {
        List<String> parts = new ArrayList<>();
        for (int start = 0, end; start < text.length(); start = end) {
            end = Math.min(text.length(), start + PART_LENGTH);
            end -= Character.isHighSurrogate(text.charAt(end - 1)) ? 1 : 0;
            parts.add(text.substring(start, end));
        }
        return parts;
    }

    /** Refuses collations, and takes CHAR and VARCHAR from a field's metadata. */
    private static final class ColumnTypes implements SparkTypeReader {
        @Override
        public DataType leaf(JsonNode type) {
            if (!type.isTextual()) {
                throw new IllegalArgumentException(type.path("type").asText());
            }
            return TypeParser.parseStored(type.asText());
        }

        @Override
        public DataType typeOfField(JsonNode field) {
            JsonNode metadata = field.path("metadata");
            for (JsonNode collation : metadata.path("__COLLATIONS")) {
                if (!collation.asText().toUpperCase(Locale.ROOT).endsWith("UTF8_BINARY")) {
                    throw new IllegalArgumentException("string collate " + collation.asText());
                }
            }
            DataType type = read(field.path("type"));
            return metadata.has(BOUNDED_TYPE)
                    ? TypeParser.parseStored(metadata.get(BOUNDED_TYPE).asText())
                    : type;
        }
    }

    private static ObjectNode field(Field field) {
        ObjectNode node = JSON.createObjectNode().put("name", field.name());
        node.putRawValue("type", new RawValue(SparkTypes.toJson(field.type())));
        return node;
    }
}
