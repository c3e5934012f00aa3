package dev.skep.engine.format.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skep.connector.DataType;
import dev.skep.engine.function.document.FieldText;
import dev.skep.engine.function.value.TextParser;
import java.util.HashMap;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Reads fields as Spark's CSV source does, which differs a little from a cast. */
final class FieldParsers {
    private FieldParsers() {}

    static TextParser of(DataType type, CsvOptions options) {
        TextParser cast = FieldText.parser(type, options.given);
        return switch (type.kind()) {
            case TINYINT, SMALLINT, INT, BIGINT -> unpadded(cast);
            case BOOLEAN ->
                (data, start, length, out) -> length >= 4
                        && (data[start] | ' ') >= 'f'
                        && (data[start + length - 1] | ' ') == 'e'
                        && cast.append(data, start, length, out);
            case DECIMAL -> retrying(unpadded(cast), FieldText::ungrouped);
            case FLOAT, DOUBLE -> {
                Map<String, String> names = new HashMap<>();
                names.put(options.given.text("nanValue", "NaN"), "NaN");
                names.put(options.given.text("positiveInf", "Inf"), "Infinity");
                names.put(options.given.text("negativeInf", "-Inf"), "-Infinity");
                yield retrying(cast, text -> names.getOrDefault(text, text));
            }
            default -> cast;
        };
    }

    private static TextParser unpadded(TextParser parser) {
        return (data, start, length, out) -> length > 0
                && data[start] > ' '
                && data[start + length - 1] > ' '
                && parser.append(data, start, length, out);
    }

    /** Tries a rewritten text where the first fails, so that the usual case makes no string. */
    private static TextParser retrying(TextParser parser, UnaryOperator<String> rewrite) {
        return (data, start, length, out) -> {
            if (parser.append(data, start, length, out)) {
                return true;
            }
            byte[] rewritten =
                    rewrite.apply(new String(data, start, length, UTF_8)).getBytes(UTF_8);
            return parser.append(rewritten, 0, rewritten.length, out);
        };
    }
}
