package dev.skep.engine.function.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skep.connector.DataType;
import dev.skep.connector.DataType.Kind;
import dev.skep.engine.error.Condition;
import dev.skep.engine.vector.LongBuilder;
import dev.skep.engine.vector.LongValues;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.Locale;

/** The values of {@code DATE '...'}, {@code TIMESTAMP '...'} and their kin. */
public final class DateTimeLiterals {
    private DateTimeLiterals() {}

    /** The type is DATE, TIMESTAMP or TIMESTAMP_NTZ. The text may be a word such as {@code today}. */
    public static TypedValue parse(DataType type, String text, ZoneId zone, Instant now) {
        LocalDate today = LocalDate.ofInstant(now, zone);
        String spelled = switch (text.trim().toLowerCase(Locale.ROOT)) {
            case "epoch" -> type.kind() == Kind.TIMESTAMP ? "1970-01-01 00:00:00Z" : "1970-01-01";
            case "now" ->
                type.kind() == Kind.TIMESTAMP
                        ? now.toString()
                        : LocalDateTime.ofInstant(now, zone).toString();
            case "today" -> today.toString();
            case "tomorrow" -> today.plusDays(1).toString();
            case "yesterday" -> today.minusDays(1).toString();
            default -> text;
        };
        byte[] bytes = spelled.getBytes(UTF_8);
        LongBuilder out = new LongBuilder(type);
        DateTimeParser parser = new DateTimeParser(type, zone);
        if (!parser.append(bytes, 0, bytes.length, out) || (type.kind() == Kind.TIMESTAMP_NTZ && parser.hadZone())) {
            throw Condition.INVALID_TYPED_LITERAL.error(
                    "The value of the typed literal " + ValueText.quoted(type) + " is invalid: '" + text + "'.");
        }
        return new TypedValue(type, LongValues.decode(type, out.build().getLong(0)));
    }
}
