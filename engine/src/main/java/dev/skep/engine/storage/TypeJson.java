package dev.skep.engine.storage;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.jr.ob.api.ReaderWriterProvider;
import com.fasterxml.jackson.jr.ob.api.ValueReader;
import com.fasterxml.jackson.jr.ob.api.ValueWriter;
import com.fasterxml.jackson.jr.ob.impl.JSONReader;
import com.fasterxml.jackson.jr.ob.impl.JSONWriter;
import dev.skep.connector.DataType;
import dev.skep.connector.DataType.ArrayType;
import dev.skep.connector.DataType.BoundedString;
import dev.skep.connector.DataType.DecimalType;
import dev.skep.connector.DataType.IntervalType;
import dev.skep.connector.DataType.IntervalUnit;
import dev.skep.connector.DataType.Kind;
import dev.skep.connector.DataType.MapType;
import dev.skep.connector.DataType.Simple;
import dev.skep.connector.DataType.StructType;
import dev.skep.connector.Field;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Types as JSON: a scalar type is its SQL name, and a nested one an object. */
public final class TypeJson extends ReaderWriterProvider {
    private static final Pattern SCALAR = Pattern.compile("(\\w+)(?:\\((\\d+)(?:,(\\d+))?\\)| (\\w+)(?: to (\\w+))?)?");

    TypeJson() {}

    @Override
    public @Nullable ValueWriter findValueWriter(JSONWriter context, Class<?> type) {
        return DataType.class.isAssignableFrom(type) ? new Writer() : null;
    }

    @Override
    public @Nullable ValueReader findValueReader(JSONReader context, Class<?> type) {
        return type == DataType.class ? new Reader() : null;
    }

    private static final class Writer implements ValueWriter {
        @Override
        public void writeValue(JSONWriter context, JsonGenerator json, Object type) throws IOException {
            context.writeValue(toTree((DataType) type));
        }

        @Override
        public Class<?> valueType() {
            return DataType.class;
        }
    }

    private static final class Reader extends ValueReader {
        Reader() {
            super(DataType.class);
        }

        @Override
        public Object read(JSONReader context, JsonParser json) throws IOException {
            return fromTree(context.readValue());
        }
    }

    private static Object toTree(DataType type) {
        if (type instanceof ArrayType array) {
            return Map.of("element", toTree(array.element()));
        }
        if (type instanceof MapType map) {
            return new TreeMap<>(Map.of("key", toTree(map.key()), "value", toTree(map.value())));
        }
        if (type instanceof StructType struct) {
            return Map.of(
                    "fields",
                    struct.fields().stream()
                            .map(field -> new TreeMap<>(Map.of("name", field.name(), "type", toTree(field.type()))))
                            .toList());
        }
        return type.toString();
    }

    private static DataType fromTree(Object tree) {
        if (!(tree instanceof Map<?, ?> members)) {
            return scalar(String.valueOf(tree));
        }
        if (members.containsKey("element")) {
            return new ArrayType(fromTree(member(tree, "element")));
        }
        if (members.containsKey("key")) {
            return new MapType(fromTree(member(tree, "key")), fromTree(member(tree, "value")));
        }
        List<Field> fields = new ArrayList<>();
        for (Object field : (List<?>) member(tree, "fields")) {
            fields.add(new Field((String) member(field, "name"), fromTree(member(field, "type"))));
        }
        return new StructType(fields);
    }

    private static Object member(Object tree, String name) {
        return Objects.requireNonNull(((Map<?, ?>) tree).get(name), name);
    }

    /** @throws IllegalArgumentException if there is no such type */
    public static DataType scalar(String text) {
        Matcher parts = SCALAR.matcher(text.toUpperCase(Locale.ROOT).replace(" TO ", " to "));
        if (!parts.matches()) {
            throw new IllegalArgumentException(text);
        }
        String name = parts.group(1);
        return switch (name) {
            case "DECIMAL" -> new DecimalType(Integer.parseInt(parts.group(2)), Integer.parseInt(parts.group(3)));
            case "CHAR", "VARCHAR" -> new BoundedString(Integer.parseInt(parts.group(2)), name.equals("CHAR"));
            case "INTERVAL" ->
                parts.group(4) == null
                        ? DataType.CALENDAR_INTERVAL
                        : new IntervalType(
                                IntervalUnit.valueOf(parts.group(4)),
                                IntervalUnit.valueOf(Objects.requireNonNullElse(parts.group(5), parts.group(4))));
            default ->
                Stream.of(Kind.values())
                        .filter(kind -> kind.name().equals(name) && !kind.isNested())
                        .findFirst()
                        .map(Simple::new)
                        .orElseThrow(() -> new IllegalArgumentException(text));
        };
    }
}
