package dev.skep.engine.function.document;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.skep.connector.DataType;
import dev.skep.connector.DataType.Kind;
import dev.skep.engine.function.value.DateTimePattern;
import dev.skep.engine.function.value.Dates;
import dev.skep.engine.function.value.TextParser;
import dev.skep.engine.function.value.ValueText;
import dev.skep.engine.vector.LongBuilder;
import dev.skep.engine.vector.Vector;
import dev.skep.engine.vector.VectorBuilder;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads and writes single values as the text of a JSON string or a CSV field. For one thread. */
public final class FieldText {
    private static final Pattern GROUPED = Pattern.compile("[+-]?[1-9]\\d{0,2}(,\\d{2,3}){0,20},\\d{3}(\\.\\d*)?");

    private final Options options;
    private final ZoneId zone;
    private final ValueText plain;
    private final Map<DataType, Function<String, @Nullable Object>> readers = new HashMap<>();
    private final Map<Kind, DateTimePattern> patterns = new EnumMap<>(Kind.class);
    private final Map<Kind, DateTimePattern> finePatterns = new EnumMap<>(Kind.class);

    public FieldText(Options options) {
        this.options = options;
        zone = options.zone();
        plain = new ValueText(zone);
    }

    /** Null if the text is no value of the type, which is not nested. */
    @Nullable
    Object read(DataType type, String text) {
        return readers.computeIfAbsent(type, this::reader).apply(text);
    }

    /** Writes a value that is not NULL. */
    public String write(Vector values, int row) {
        DataType type = values.type();
        if (!Dates.isDateTime(type.kind()) || options.times() == Options.Times.AS_CAST) {
            return requireNonNull(plain.render(values, row));
        }
        long value = values.getLong(row);
        DateTimePattern pattern =
                options.times() == Options.Times.EXACT && type.kind() != Kind.DATE && value % 1000 != 0
                        ? finePatterns.computeIfAbsent(type.kind(), kind -> writer(kind, "SSSSSS"))
                        : patterns.computeIfAbsent(type.kind(), kind -> writer(kind, "SSS"));
        return pattern.format(type, value, zone);
    }

    private DateTimePattern writer(Kind kind, String fraction) {
        String usual = kind == Kind.DATE
                ? "yyyy-MM-dd"
                : "yyyy-MM-dd'T'HH:mm:ss." + fraction + (kind == Kind.TIMESTAMP ? "XXXXX" : "");
        return DateTimePattern.forFormatting(Objects.requireNonNullElse(options.pattern(kind), usual));
    }

    /** Drops commas that mark thousands. Any other is kept, and spoils the number, since it may be a decimal comma. */
    public static String ungrouped(String number) {
        return GROUPED.matcher(number).matches() ? number.replace(",", "") : number;
    }

    /** Reads a type that is not nested: by the pattern that the options give for it, or else as a cast does. */
    public static TextParser parser(DataType type, Options options) {
        String given = options.pattern(type.kind());
        ZoneId zone = options.zone();
        if (given == null) {
            return TextParser.ofField(type, zone);
        }
        DateTimePattern pattern = DateTimePattern.forParsing(given);
        return (data, start, length, out) -> {
            try {
                ((LongBuilder) out).appendLong(pattern.parse(type, new String(data, start, length, UTF_8), zone));
                return true;
            } catch (DateTimeException e) {
                return false;
            }
        };
    }

    private Function<String, @Nullable Object> reader(DataType type) {
        TextParser parser = parser(type, options);
        VectorBuilder value = VectorBuilder.of(type);
        return text -> {
            byte[] bytes = (type.kind() == Kind.DECIMAL ? text.replace(",", "") : text).getBytes(UTF_8);
            value.reset();
            return parser.append(bytes, 0, bytes.length, value) ? value.build().getObject(0) : null;
        };
    }
}
