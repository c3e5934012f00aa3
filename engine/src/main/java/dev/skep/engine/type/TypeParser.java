package dev.skep.engine.type;

import dev.skep.connector.DataType;
import dev.skep.connector.DataType.ArrayType;
import dev.skep.connector.DataType.BoundedString;
import dev.skep.connector.DataType.DecimalType;
import dev.skep.connector.DataType.IntervalType;
import dev.skep.connector.DataType.IntervalUnit;
import dev.skep.connector.DataType.MapType;
import dev.skep.connector.DataType.StructType;
import dev.skep.connector.Field;
import dev.skep.engine.error.Condition;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses a type that is written out. Text that is no type throws an IllegalArgumentException, whose message it is. */
public final class TypeParser {
    private static final Pattern TOKEN =
            Pattern.compile("\\s*+(`(?:[^`]++|``)*+`|'(?:[^'\\\\]++|\\\\.)*+'|[\\p{L}\\w]++|\\S)");
    private static final Set<String> NOT_IN_SCHEMAS = Set.of("CHAR", "VARCHAR", "VARIANT", "TIME", "VOID");
    private static final int DEEPEST_SCHEMA = 100;

    private final String text;
    private final boolean stored;
    private final Matcher tokens;
    private int position;

    private TypeParser(String text, boolean stored) {
        this.text = text;
        this.stored = stored;
        tokens = TOKEN.matcher(text);
    }

    /** A type as a catalog or a footer has it. As in Hive, the name of a struct's field is all before its colon. */
    public static DataType parseStored(String text) {
        TypeParser parser = new TypeParser(text, true);
        return parser.whole(parser.type(0));
    }

    /** A schema as a user gives it to a function: a type, or a list of columns, which makes a struct. */
    public static DataType parseSchema(String text) {
        TypeParser parser = new TypeParser(text, false);
        return parser.whole(parser.startsWithType() ? parser.type(0) : parser.fields(0));
    }

    /** Refuses a user's schema that nests so deep. */
    public static void checkSchemaDepth(int depth) {
        if (depth > DEEPEST_SCHEMA) {
            throw Condition.STATEMENT_TOO_COMPLEX.error("A schema cannot nest more than " + DEEPEST_SCHEMA + " types.");
        }
    }

    private boolean startsWithType() {
        String first = take();
        String second = peek();
        position = 0;
        return List.of("", "<", "(").contains(second) || (first.equalsIgnoreCase("interval") && isUnit(second));
    }

    private DataType whole(DataType type) {
        require(peek().isEmpty());
        return type;
    }

    private DataType type(int depth) {
        if (!stored) {
            checkSchemaDepth(depth);
        }
        String name = take().toUpperCase(Locale.ROOT);
        if (!accept("<")) {
            return scalar(name);
        }
        DataType nested = switch (name) {
            case "ARRAY" -> new ArrayType(type(depth + 1));
            case "STRUCT" -> peek().equals(">") ? new StructType(List.of()) : fields(depth);
            case "MAP" -> {
                DataType key = type(depth + 1);
                require(accept(","));
                yield new MapType(key, type(depth + 1));
            }
            default -> throw invalid();
        };
        require(accept(">"));
        return nested;
    }

    private DataType fields(int depth) {
        List<Field> fields = new ArrayList<>();
        do {
            fields.add(new Field(stored ? storedFieldName() : fieldName(), type(depth + 1)));
            if (accept("not")) {
                require(accept("null"));
            }
            if (accept("comment")) {
                take();
            }
        } while (accept(","));
        return new StructType(fields);
    }

    private String fieldName() {
        String name = take();
        accept(":");
        return name.length() > 1 && name.startsWith("`")
                ? name.substring(1, name.length() - 1).replace("``", "`")
                : name;
    }

    private String storedFieldName() {
        int colon = text.indexOf(':', position);
        require(colon >= 0);
        String name = text.substring(position, colon).strip().replace("`", "");
        position = colon + 1;
        return name;
    }

    private DataType scalar(String name) {
        if (!stored && NOT_IN_SCHEMAS.contains(name)) {
            throw Condition.UNSUPPORTED_DATATYPE.error(
                    "The type " + name + " is not supported in the schema '" + text + "'.");
        }
        if (TypeNames.isDecimal(name)) {
            return decimal();
        }
        if (name.equals("INTERVAL")) {
            return stored && !isUnit(peek()) ? DataType.CALENDAR_INTERVAL : interval();
        }
        if (name.equals("CHAR") || name.equals("VARCHAR")) {
            require(accept("("));
            DataType bounded = new BoundedString(number(), name.equals("CHAR"));
            require(accept(")"));
            return bounded;
        }
        // Spark 2 stored VOID as "null".
        DataType simple = stored && name.equals("NULL") ? DataType.VOID : TypeNames.simple(name);
        if (simple == null) {
            throw invalid();
        }
        return simple;
    }

    private DataType decimal() {
        if (!accept("(")) {
            return TypeNames.DEFAULT_DECIMAL;
        }
        int precision = number();
        int scale = accept(",") ? number() : 0;
        require(accept(")") && TypeNames.isValidDecimal(precision, scale));
        return new DecimalType(precision, scale);
    }

    private DataType interval() {
        IntervalUnit start = unit();
        IntervalUnit end = accept("to") ? unit() : start;
        require(TypeNames.isValidInterval(start, end));
        return new IntervalType(start, end);
    }

    private static boolean isUnit(String word) {
        return Arrays.stream(IntervalUnit.values()).anyMatch(unit -> unit.name().equalsIgnoreCase(word));
    }

    private IntervalUnit unit() {
        require(isUnit(peek()));
        return IntervalUnit.valueOf(take().toUpperCase(Locale.ROOT));
    }

    private int number() {
        try {
            return Integer.parseInt(take());
        } catch (NumberFormatException e) {
            throw invalid();
        }
    }

    /** Empty at the end of the text. */
    private String peek() {
        return tokens.region(position, text.length()).lookingAt() ? tokens.group(1) : "";
    }

    private String take() {
        String token = peek();
        require(!token.isEmpty());
        position = tokens.end();
        return token;
    }

    private boolean accept(String token) {
        boolean found = peek().equalsIgnoreCase(token);
        if (found) {
            position = tokens.end();
        }
        return found;
    }

    private void require(boolean wellFormed) {
        if (!wellFormed) {
            throw invalid();
        }
    }

    private IllegalArgumentException invalid() {
        return new IllegalArgumentException(text);
    }
}
