package dev.skep.engine.function.document;

import static dev.skep.connector.DataType.BIGINT;
import static dev.skep.connector.DataType.BOOLEAN;
import static dev.skep.connector.DataType.DATE;
import static dev.skep.connector.DataType.DOUBLE;
import static dev.skep.connector.DataType.INT;
import static dev.skep.connector.DataType.STRING;
import static dev.skep.connector.DataType.TIMESTAMP;
import static dev.skep.engine.function.FunctionDoc.doc;

import com.univocity.parsers.common.TextParsingException;
import com.univocity.parsers.csv.CsvFormat;
import com.univocity.parsers.csv.CsvParser;
import com.univocity.parsers.csv.CsvParserSettings;
import com.univocity.parsers.csv.CsvWriter;
import com.univocity.parsers.csv.CsvWriterSettings;
import com.univocity.parsers.csv.UnescapedQuoteHandling;
import dev.skep.connector.DataType;
import dev.skep.connector.DataType.DecimalType;
import dev.skep.connector.DataType.Kind;
import dev.skep.connector.DataType.StructType;
import dev.skep.connector.Field;
import dev.skep.engine.error.Condition;
import dev.skep.engine.function.BoundScalar;
import dev.skep.engine.function.Elements;
import dev.skep.engine.function.Family;
import dev.skep.engine.function.Invocation;
import dev.skep.engine.function.Kernels;
import dev.skep.engine.function.value.ValueText;
import dev.skep.engine.vector.FlatVector;
import dev.skep.engine.vector.MapVector;
import dev.skep.engine.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Functions of single CSV records. */
public final class CsvFunctions {
    private static final int MOST_FIELDS = 20_480;
    private static final Pattern WHOLE_NUMBER = Pattern.compile("[+-]?0*(\\d{19,38})");
    private static final Pattern DAY = Pattern.compile("\\d{4}-\\d\\d-\\d\\d");

    public static final Family FAMILY = new Family("CSV")
            .scalar(
                    doc(
                            "from_csv",
                            "record, schema[, options]",
                            "A CSV record read as a struct.",
                            "from_csv('tea,4', 'item STRING, price INT').price",
                            "4"),
                    CsvFunctions::read)
            .scalar(
                    doc(
                            "to_csv",
                            "struct[, options]",
                            "A struct written as a CSV record.",
                            "to_csv(struct('tea, green', 4))",
                            "\"tea, green\",4"),
                    CsvFunctions::write)
            .scalar(
                    doc(
                            "schema_of_csv",
                            "record[, options]",
                            "The schema of a constant CSV record.",
                            "schema_of_csv('tea,4.5')",
                            "STRUCT<_c0: STRING, _c1: DOUBLE>"),
                    CsvFunctions::infer);

    private CsvFunctions() {}

    private static void describe(CsvFormat format, Options options) {
        String delimiter = options.text("sep", options.text("delimiter", ",")).replace("\\t", "\t");
        if (delimiter.isEmpty()) {
            throw options.invalid("sep", "at least one character");
        }
        format.setDelimiter(delimiter);
        format.setQuote(options.character("quote", '"'));
        format.setQuoteEscape(options.character("escape", '\\'));
    }

    private static CsvParser parser(Options options) {
        CsvParserSettings settings = new CsvParserSettings();
        describe(settings.getFormat(), options);
        // The whole string is one record, so the line separator is a code point that is no character.
        settings.getFormat().setLineSeparator("\uFFFF");
        settings.getFormat().setNormalizedNewline('\uFFFF');
        settings.setCommentProcessingEnabled(false);
        settings.setIgnoreLeadingWhitespaces(options.flag("ignoreLeadingWhiteSpace", false));
        settings.setIgnoreTrailingWhitespaces(options.flag("ignoreTrailingWhiteSpace", false));
        settings.setEmptyValue(options.text("emptyValue", ""));
        settings.setUnescapedQuoteHandling(UnescapedQuoteHandling.STOP_AT_DELIMITER);
        settings.setMaxCharsPerColumn(-1);
        settings.setMaxColumns(MOST_FIELDS);
        return new CsvParser(settings);
    }

    private static List<@Nullable String> split(CsvParser parser, String record) {
        try {
            String[] fields = parser.parseLine(record);
            return fields == null ? List.of() : Arrays.asList(fields);
        } catch (TextParsingException e) {
            throw Condition.LIMIT_EXCEEDED.error("A CSV record cannot have more than " + MOST_FIELDS + " fields.", e);
        }
    }

    private static BoundScalar read(Invocation call) {
        if (!(SchemaText.read(call, 1) instanceof StructType type)) {
            throw call.unexpected(1, "the schema of a struct");
        }
        if (type.fields().stream().anyMatch(field -> field.type().kind().isNested())) {
            throw Condition.UNSUPPORTED_DATATYPE.error(
                    "`from_csv` cannot read the nested fields of " + ValueText.quoted(type) + ".");
        }
        Options options = new Options(call, 2);
        MalformedRecords malformed = new MalformedRecords(call, type, options);
        String nullText = options.text("nullValue", "");
        return call.requiresAt(0, STRING).returns(type, () -> {
            CsvParser parser = parser(options);
            FieldText fields = new FieldText(options);
            return Kernels.perValue(type, row -> {
                List<@Nullable String> texts = split(parser, row.getString(0));
                List<@Nullable Object> values = new ArrayList<>();
                boolean whole = true;
                int next = 0;
                for (Field field : type.fields()) {
                    String text = null;
                    if (values.size() != malformed.textField()) {
                        text = next < texts.size() ? texts.get(next) : null;
                        next++;
                    }
                    Object value = text == null || text.equals(nullText) ? null : fields.read(field.type(), text);
                    whole &= value != null || text == null || text.equals(nullText);
                    values.add(value);
                }
                return whole && next == texts.size() ? values : malformed.recover(row, values);
            });
        });
    }

    private static BoundScalar write(Invocation call) {
        if (call.kind(0) != Kind.STRUCT) {
            throw call.unexpected(0, "a struct type");
        }
        Options options = new Options(call, 1);
        CsvWriterSettings settings = new CsvWriterSettings();
        describe(settings.getFormat(), options);
        settings.setIgnoreLeadingWhitespaces(options.flag("ignoreLeadingWhiteSpace", true));
        settings.setIgnoreTrailingWhitespaces(options.flag("ignoreTrailingWhiteSpace", true));
        settings.setNullValue(options.text("nullValue", ""));
        settings.setEmptyValue(options.text("emptyValue", "\"\""));
        settings.setQuoteAllFields(options.flag("quoteAll", false));
        settings.setQuoteEscapingEnabled(options.flag("escapeQuotes", true));
        settings.setMaxColumns(MOST_FIELDS);
        return call.returns(STRING, () -> {
            CsvWriter writer = new CsvWriter(settings);
            FieldText fields = new FieldText(options);
            return Kernels.perValue(
                    STRING,
                    row -> Objects.requireNonNullElse(
                            writer.writeRowToString(row.base(0).asStructs().fields().stream()
                                    .map(field -> field.isNull(row.slot(0)) ? null : text(fields, field, row.slot(0)))
                                    .toArray()),
                            ""));
        });
    }

    /** Within a nested value, a NULL is no text at all. */
    private static String text(FieldText fields, Vector vector, int row) {
        if (vector.isNull(row)) {
            return "";
        }
        FlatVector values = vector.base();
        int slot = vector.baseRow(row);
        return switch (vector.type().kind()) {
            case BINARY ->
                "["
                        + HexFormat.ofDelimiter(" ")
                                .withUpperCase()
                                .formatHex(values.asBytes().getBytes(slot)) + "]";
            case STRUCT ->
                "{" + list(values.asStructs().fields().stream().map(field -> text(fields, field, slot))) + "}";
            case ARRAY, MAP -> {
                Elements elements = Elements.of(values, slot);
                IntStream range = IntStream.range(elements.start(), elements.start() + elements.length());
                yield values instanceof MapVector maps
                        ? "{"
                                + list(range.mapToObj(i -> text(fields, maps.keys(), i)
                                        + (maps.values().isNull(i) ? " ->" : " -> ")
                                        + text(fields, maps.values(), i)))
                                + "}"
                        : "[" + list(range.mapToObj(i -> text(fields, elements.values(), i))) + "]";
            }
            default -> fields.write(vector, row);
        };
    }

    private static String list(Stream<String> items) {
        return items.reduce((before, item) -> before + (item.isEmpty() ? "," : ", ") + item)
                .orElse("");
    }

    private static BoundScalar infer(Invocation call) {
        String record = call.constantText(0);
        if (record == null) {
            throw call.mismatch("UNEXPECTED_NULL", "the record cannot be NULL");
        }
        Options options = new Options(call, 1);
        FieldText fields = new FieldText(options);
        List<Field> columns = new ArrayList<>();
        for (String text : split(parser(options), record)) {
            columns.add(new Field("_c" + columns.size(), text == null ? STRING : typeOf(text, fields, options)));
        }
        return call.returnsConstant(STRING, SchemaText.write(new StructType(columns)));
    }

    private static DataType typeOf(String text, FieldText fields, Options options) {
        Matcher whole = WHOLE_NUMBER.matcher(text);
        if (whole.matches() && fields.read(BIGINT, text) == null) {
            return new DecimalType(whole.group(1).length(), 0);
        }
        if (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false")) {
            return BOOLEAN;
        }
        boolean mayBeDate =
                options.pattern(Kind.DATE) != null || DAY.matcher(text).matches();
        return Stream.of(INT, BIGINT, DOUBLE, mayBeDate ? DATE : TIMESTAMP, TIMESTAMP)
                .filter(type -> fields.read(type, text) != null)
                .findFirst()
                .orElse(STRING);
    }
}
