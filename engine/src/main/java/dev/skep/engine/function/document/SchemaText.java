package dev.skep.engine.function.document;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.skep.connector.DataType;
import dev.skep.connector.DataType.ArrayType;
import dev.skep.connector.DataType.Kind;
import dev.skep.connector.DataType.StructType;
import dev.skep.connector.Field;
import dev.skep.engine.error.Condition;
import dev.skep.engine.error.SkepException;
import dev.skep.engine.function.Invocation;
import dev.skep.engine.type.SparkTypeReader;
import dev.skep.engine.type.TypeParser;
import dev.skep.engine.vector.Layout;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The schema argument of a function: a type, a list of columns, or Spark's JSON for a type. */
public final class SchemaText {
    private static final Pattern PLAIN_NAME = Pattern.compile("[A-Za-z_]\\w*");

    private SchemaText() {}

    static DataType read(Invocation call, int index) {
        String text = call.kind(index) == Kind.STRING ? call.constantText(index) : null;
        if (text == null) {
            throw call.unexpected(index, "the text of a schema");
        }
        return parse(text, text.stripLeading().startsWith("{"));
    }

    /** Reads a list such as {@code id INT, name STRING}. */
    public static List<Field> columns(String text) {
        if (parse(text, false) instanceof StructType struct) {
            return struct.fields();
        }
        throw invalid(text);
    }

    /** The text that {@code schema_of_json} and {@code schema_of_csv} give. */
    static String write(DataType type) {
        if (type instanceof StructType struct) {
            return struct.fields().stream()
                    .map(field -> quote(field.name()) + ": " + write(field.type()))
                    .collect(Collectors.joining(", ", "STRUCT<", ">"));
        }
        return type instanceof ArrayType array
                ? "ARRAY<" + write(array.element()) + ">"
                : type.toString().toUpperCase(Locale.ROOT);
    }

    private static String quote(String name) {
        return PLAIN_NAME.matcher(name).matches() ? name : "`" + name.replace("`", "``") + "`";
    }

    private static DataType parse(String text, boolean isJson) {
        try {
            if (!isJson) {
                return TypeParser.parseSchema(text);
            }
            SparkTypeReader reader = leaf -> TypeParser.parseSchema(leaf.asText());
            DataType type = reader.read(new ObjectMapper().readTree(text));
            checkDepth(type, 0);
            return type;
        } catch (IOException | IllegalArgumentException e) {
            throw invalid(text);
        }
    }

    private static void checkDepth(DataType type, int depth) {
        if (type.kind().isNested()) {
            TypeParser.checkSchemaDepth(depth);
            Layout.childTypes(type).forEach(child -> checkDepth(child, depth + 1));
        }
    }

    private static SkepException invalid(String text) {
        return Condition.PARSE_SYNTAX_ERROR.error(
                "The schema '" + text + "' is invalid. Write a type, or columns such as 'id INT, tags ARRAY<STRING>'.");
    }
}
