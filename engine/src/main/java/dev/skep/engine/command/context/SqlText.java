package dev.skep.engine.command.context;

import dev.skep.connector.DataType;
import dev.skep.engine.catalog.TableName;
import dev.skep.engine.sql.Name;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Writes names, strings and types as SQL that reads back the same. */
public final class SqlText {
    private static final Pattern PLAIN = Pattern.compile("(?i)(?!(?:select|cast|try_cast)$)[a-z_]\\w*");

    private SqlText() {}

    public static String name(String name) {
        return PLAIN.matcher(name).matches() ? name : Name.quote(name);
    }

    public static String name(TableName table) {
        return name(table.database()) + "." + name(table.table());
    }

    public static String names(List<String> names) {
        return names.stream().map(SqlText::name).collect(Collectors.joining(", ", "(", ")"));
    }

    public static String string(String text) {
        StringBuilder sql = new StringBuilder("'");
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c < ' ') {
                sql.append("\\u").append(HexFormat.of().toHexDigits(c));
            } else {
                sql.append(c == '\'' || c == '\\' ? "\\" : "").append(c);
            }
        }
        return sql.append('\'').toString();
    }

    public static String type(DataType type) {
        if (type instanceof DataType.ArrayType array) {
            return "ARRAY<" + type(array.element()) + ">";
        } else if (type instanceof DataType.MapType map) {
            return "MAP<" + type(map.key()) + ", " + type(map.value()) + ">";
        } else if (type instanceof DataType.StructType struct) {
            return struct.fields().stream()
                    .map(field -> name(field.name()) + ": " + type(field.type()))
                    .collect(Collectors.joining(", ", "STRUCT<", ">"));
        }
        return type.toString().toUpperCase(Locale.ROOT);
    }
}
