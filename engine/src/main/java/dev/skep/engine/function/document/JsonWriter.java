package dev.skep.engine.function.document;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.skep.connector.DataType.IntervalType;
import dev.skep.connector.DataType.StructType;
import dev.skep.connector.Field;
import dev.skep.engine.error.Condition;
import dev.skep.engine.function.Elements;
import dev.skep.engine.function.value.Dates;
import dev.skep.engine.vector.ArrayVector;
import dev.skep.engine.vector.FlatVector;
import dev.skep.engine.vector.StructVector;
import dev.skep.engine.vector.Vector;
import java.io.IOException;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Writes values as JSON. For one thread. */
public final class JsonWriter {
    private final JsonFactory json;
    private final FieldText fields;
    private final boolean skipsNulls;
    private final boolean pretty;
    private final boolean sortsKeys;

    public JsonWriter(JsonFactory json, Options options) {
        this.json = json;
        fields = new FieldText(options);
        skipsNulls = options.flag("ignoreNullFields", true);
        pretty = options.flag("pretty", false);
        sortsKeys = options.flag("sortKeys", false);
    }

    String write(Vector values, int row) {
        StringWriter text = new StringWriter();
        try (JsonGenerator out = json.createGenerator(text)) {
            write(pretty ? out.useDefaultPrettyPrinter() : out, values, row);
        } catch (IOException e) {
            throw Condition.LIMIT_EXCEEDED.error("A value cannot be written as JSON: " + e.getMessage(), e);
        }
        return text.toString();
    }

    private record Member(String name, Vector values, int row) {}

    public void write(JsonGenerator out, Vector vector, int row) throws IOException {
        if (vector.isNull(row)) {
            out.writeNull();
            return;
        }
        FlatVector values = vector.base();
        int slot = vector.baseRow(row);
        switch (vector.type().kind()) {
            case BOOLEAN -> out.writeBoolean(values.getLong(slot) != 0);
            case TINYINT, SMALLINT, INT, BIGINT -> out.writeNumber(values.getLong(slot));
            case FLOAT -> out.writeNumber((float) values.getDouble(slot));
            case DOUBLE -> out.writeNumber(values.getDouble(slot));
            case DECIMAL -> out.writeNumber((BigDecimal) values.getObject(slot));
            case BINARY -> out.writeBinary(values.asBytes().getBytes(slot));
            case ARRAY -> {
                Elements array = Elements.of(values, slot);
                out.writeStartArray();
                for (int i = 0; i < array.length(); i++) {
                    write(out, array.values(), array.start() + i);
                }
                out.writeEndArray();
            }
            case MAP -> {
                Elements keys = Elements.of(values, slot);
                writeObject(
                        out,
                        IntStream.range(keys.start(), keys.start() + keys.length())
                                .mapToObj(i -> new Member(
                                        key(keys.values(), i), values.asMaps().values(), i)));
            }
            case STRUCT -> {
                List<Field> names = ((StructType) vector.type()).fields();
                List<Vector> parts = values.asStructs().fields();
                writeObject(
                        out,
                        IntStream.range(0, parts.size())
                                .filter(i -> !skipsNulls || !parts.get(i).isNull(slot))
                                .mapToObj(i -> new Member(names.get(i).name(), parts.get(i), slot)));
            }
            default -> out.writeString(fields.write(vector, row));
        }
    }

    private void writeObject(JsonGenerator out, Stream<Member> members) throws IOException {
        out.writeStartObject();
        for (Member member : (sortsKeys ? members.sorted(Comparator.comparing(Member::name)) : members).toList()) {
            out.writeFieldName(member.name);
            write(out, member.values, member.row);
        }
        out.writeEndObject();
    }

    /** Like Spark, this writes a time as the number that stands for it, and the parts of a nested key in brackets. */
    private String key(Vector keys, int row) {
        if (keys.isNull(row)) {
            return "null";
        }
        FlatVector values = keys.base();
        int slot = keys.baseRow(row);
        if (values instanceof StructVector structs) {
            return structs.fields().stream().map(field -> key(field, slot)).collect(Collectors.joining(",", "[", "]"));
        }
        if (values instanceof ArrayVector) {
            Elements array = Elements.of(values, slot);
            return IntStream.range(0, array.length())
                    .mapToObj(i -> key(array.values(), array.start() + i))
                    .collect(Collectors.joining(",", "[", "]"));
        }
        return Dates.isDateTime(keys.type().kind()) || keys.type() instanceof IntervalType
                ? String.valueOf(keys.getLong(row))
                : fields.write(keys, row);
    }
}
