package dev.skep.engine.storage;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.skep.connector.DataType;
import dev.skep.engine.type.TypeParser;
import java.io.IOException;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes and reads records through Jackson's streaming layer. Every commit does both, and starting an ObjectMapper would
 * take a quarter of the time from the JVM's start to the first.
 *
 * <p>A component is a record, a list, a map by strings, a string, an enum, an int, a long, a boolean or a {@link
 * DataType}. One that is null is left out.
 */
final class RecordJson {
    private RecordJson() {}

    static void write(@Nullable Object value, JsonGenerator json) throws IOException {
        if (value instanceof DataType type) {
            write(TypeJson.of(type), json);
        } else if (value instanceof Record record) {
            RecordShape shape = RecordShape.of(record.getClass());
            json.writeStartObject();
            for (int i = 0; i < shape.names.size(); i++) {
                writeMember(shape.names.get(i), shape.get(record, i), json);
            }
            json.writeEndObject();
        } else if (value instanceof Map<?, ?> map) {
            json.writeStartObject();
            for (Map.Entry<?, ?> entry : map.entrySet()) {
                writeMember((String) entry.getKey(), entry.getValue(), json);
            }
            json.writeEndObject();
        } else if (value instanceof List<?> items) {
            json.writeStartArray();
            for (Object item : items) {
                write(item, json);
            }
            json.writeEndArray();
        } else {
            json.writeObject(value instanceof Enum<?> constant ? constant.name() : value);
        }
    }

    private static void writeMember(String name, @Nullable Object value, JsonGenerator json) throws IOException {
        if (value != null) {
            json.writeFieldName(name);
            write(value, json);
        }
    }

    /**
     * Reads the value at the parser's current token.
     *
     * @param strict whether a member that the record lacks is an error
     */
    static @Nullable Object read(JsonParser json, Type type, boolean strict) throws IOException {
        if (json.hasToken(JsonToken.VALUE_NULL)) {
            return null;
        }
        if (type instanceof ParameterizedType generic) {
            Type[] arguments = generic.getActualTypeArguments();
            return generic.getRawType() == List.class
                    ? readList(json, arguments[0], strict)
                    : readMap(json, arguments[1], strict);
        }
        Class<?> plain = (Class<?>) type;
        if (plain == DataType.class && json.hasToken(JsonToken.START_OBJECT)) {
            return ((TypeJson) readRecord(json, TypeJson.class, strict)).toType();
        }
        return plain.isRecord() ? readRecord(json, plain, strict) : readScalar(json, plain);
    }

    private static Object readRecord(JsonParser json, Class<?> type, boolean strict) throws IOException {
        expect(json, JsonToken.START_OBJECT, "an object");
        RecordShape shape = RecordShape.of(type);
        @Nullable Object[] components = shape.absentComponents();
        for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
            int index = shape.names.indexOf(name);
            if (index < 0 && strict) {
                throw new IOException("it has the unknown member " + name);
            }
            json.nextToken();
            if (index < 0) {
                json.skipChildren();
            } else if (!json.hasToken(JsonToken.VALUE_NULL)) {
                components[index] = read(json, shape.types.get(index), strict);
            }
        }
        return shape.create(components);
    }

    private static Object readList(JsonParser json, Type item, boolean strict) throws IOException {
        expect(json, JsonToken.START_ARRAY, "an array");
        List<@Nullable Object> items = new ArrayList<>();
        while (json.nextToken() != JsonToken.END_ARRAY) {
            items.add(read(json, item, strict));
        }
        return items;
    }

    private static Object readMap(JsonParser json, Type value, boolean strict) throws IOException {
        expect(json, JsonToken.START_OBJECT, "an object");
        Map<String, @Nullable Object> entries = new LinkedHashMap<>();
        for (String key = json.nextFieldName(); key != null; key = json.nextFieldName()) {
            json.nextToken();
            entries.put(key, read(json, value, strict));
        }
        return entries;
    }

    private static Object readScalar(JsonParser json, Class<?> type) throws IOException {
        if (type == boolean.class || type == Boolean.class) {
            return json.getBooleanValue();
        }
        if (type == int.class || type == Integer.class) {
            return json.getIntValue();
        }
        if (type == long.class || type == Long.class) {
            return json.getLongValue();
        }
        expect(json, JsonToken.VALUE_STRING, "a string");
        String text = json.getText();
        if (type == DataType.class) {
            return TypeParser.parseStored(text);
        }
        if (!type.isEnum()) {
            return text;
        }
        for (Object constant : type.getEnumConstants()) {
            if (((Enum<?>) constant).name().equals(text)) {
                return constant;
            }
        }
        throw new IOException("it has the unknown value " + text);
    }

    private static void expect(JsonParser json, JsonToken token, String what) throws IOException {
        if (!json.hasToken(token)) {
            throw new IOException(
                    what + " was expected at '" + json.getParsingContext().pathAsPointer() + "'");
        }
    }
}
