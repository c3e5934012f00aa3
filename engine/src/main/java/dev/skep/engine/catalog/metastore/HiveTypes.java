package dev.skep.engine.catalog.metastore;

import dev.skep.connector.DataType;
import dev.skep.connector.Field;
import dev.skep.engine.storage.TypeJson;
import dev.skep.engine.vector.Layout;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Types as Hive spells them, where the names of a struct's fields have no quotes. */
final class HiveTypes {
    private static final Pattern PLAIN_NAME = Pattern.compile("[\\w$]+");
    private static final Pattern SCALAR = Pattern.compile("[\\w ]+(\\([\\d, ]+\\))?");

    private final String text;
    private int position;

    private HiveTypes(String text) {
        this.text = text;
    }

    /** @throws IllegalArgumentException if Skep has no such type */
    static DataType parse(String text) {
        HiveTypes parser = new HiveTypes(text);
        DataType type = parser.type();
        if (parser.position < text.length()) {
            throw new IllegalArgumentException(text);
        }
        return type;
    }

    static boolean hiveHas(DataType type) {
        return switch (type.kind()) {
            case VOID, TIMESTAMP_NTZ, YEAR_MONTH_INTERVAL, DAY_TIME_INTERVAL, CALENDAR_INTERVAL -> false;
            case STRUCT ->
                ((DataType.StructType) type)
                        .fields().stream()
                                .allMatch(field ->
                                        PLAIN_NAME.matcher(field.name()).matches() && hiveHas(field.type()));
            default -> Layout.childTypes(type).stream().allMatch(HiveTypes::hiveHas);
        };
    }

    private DataType type() {
        DataType type;
        if (take("array<")) {
            type = new DataType.ArrayType(type());
        } else if (take("map<")) {
            DataType key = type();
            expect(",");
            type = new DataType.MapType(key, type());
        } else if (take("struct<")) {
            List<Field> fields = new ArrayList<>();
            while (!text.startsWith(">", position) && (fields.isEmpty() || take(","))) {
                int start = position;
                position = Math.max(position, text.indexOf(':', position));
                String name = text.substring(start, position).strip().replace("`", "");
                expect(":");
                fields.add(new Field(name, type()));
            }
            type = new DataType.StructType(fields);
        } else {
            return scalar();
        }
        expect(">");
        return type;
    }

    private DataType scalar() {
        Matcher matcher = SCALAR.matcher(text).region(position, text.length());
        if (!matcher.lookingAt()) {
            throw new IllegalArgumentException(text);
        }
        position = matcher.end();
        String name = matcher.group().strip().toLowerCase(Locale.ROOT).replace(", ", ",");
        return switch (name) {
            case "byte" -> DataType.TINYINT;
            case "short" -> DataType.SMALLINT;
            case "integer" -> DataType.INT;
            case "long" -> DataType.BIGINT;
            case "null" -> DataType.VOID;
            case "decimal" -> new DataType.DecimalType(10, 0);
            default -> TypeJson.scalar(name.replaceFirst("^(decimal\\(\\d+)\\)", "$1,0)"));
        };
    }

    private boolean take(String token) {
        while (text.startsWith(" ", position)) {
            position++;
        }
        boolean found = text.regionMatches(true, position, token, 0, token.length());
        position += found ? token.length() : 0;
        return found;
    }

    private void expect(String token) {
        if (!take(token)) {
            throw new IllegalArgumentException(text);
        }
    }
}
