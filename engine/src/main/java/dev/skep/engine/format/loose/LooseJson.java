package dev.skep.engine.format.loose;

import com.fasterxml.jackson.core.JsonToken;
import dev.skep.connector.DataType;
import dev.skep.connector.Field;
import dev.skep.connector.Filter;
import dev.skep.engine.error.Condition;
import dev.skep.engine.format.json.JsonDialect;
import dev.skep.engine.format.json.JsonRows;
import dev.skep.engine.format.json.JsonTape;
import dev.skep.engine.format.lines.MalformedRows;
import dev.skep.engine.format.lines.RecordBatches;
import dev.skep.engine.function.value.TextParser;
import dev.skep.engine.storage.InputFile;
import dev.skep.engine.vector.BatchStream;
import dev.skep.engine.vector.Layout;
import java.util.List;
import java.util.function.Supplier;

/** JSON files in any layout. Columns come in the order of their keys, and take their types from every value. */
final class LooseJson extends LooseFormat implements JsonDialect {
    private final JsonShape root;

    LooseJson(LooseOptions options) {
        super(options);
        root = new JsonShape(options);
    }

    @Override
    public boolean supports(DataType type) {
        return type.kind() != DataType.Kind.VOID
                && Layout.childTypes(type).stream().allMatch(this::supports);
    }

    @Override
    public List<Field> inferColumns(List<InputFile> files) {
        for (InputFile file : files) {
            try (JsonObjects objects = new JsonObjects(file, options)) {
                while (objects.next()) {
                    requireDecoded(objects);
                    root.observe(objects.tape, 0, objects::place);
                    if (root.isMap()) {
                        throw Condition.LIMIT_EXCEEDED.error(
                                "Up to " + objects.place() + ", the objects have more than " + JsonShape.MOST_FIELDS
                                        + " different keys, which is too many columns.");
                    }
                }
            }
        }
        if (root.fields().isEmpty()) {
            throw Condition.UNABLE_TO_INFER_SCHEMA.error(files.get(0).location() + " has no JSON object with a key.");
        }
        return options.declare(root.fields());
    }

    @Override
    ValueSurvey survey(String column) {
        return root.scalarsAt(List.of(column));
    }

    private static void requireDecoded(JsonObjects objects) {
        JsonTape tape = objects.tape;
        for (int part = 1; objects.text.isMarked() && part < tape.end(0); part = tape.end(part)) {
            if (DecodedText.isUndecoded(tape.key(part) + tape.text(part))) {
                throw objects.text.undecoded(objects.place(), "`" + tape.key(part) + "`", tape.text(part));
            }
        }
    }

    @Override
    public Scalar scalar(DataType type, List<String> path) {
        ExactParser parser = new ExactParser(type, root.scalarsAt(path), options);
        return (tape, at, out) -> {
            String text = tape.text(at);
            if (tape.token(at) == JsonToken.VALUE_STRING && text.equals(options.nullValue)) {
                out.appendNull();
                return true;
            }
            return (tape.token(at).isNumeric() && type.kind().isNumeric())
                    ? parser.appendNumber(text, out)
                    : parser.append(text, out);
        };
    }

    @Override
    public TextParser key(DataType type) {
        return TextParser.of(type, options.zone);
    }

    @Override
    public int find(List<String> names, String key) {
        return names.contains(key) ? names.indexOf(key) : LooseNames.find(names, key);
    }

    @Override
    public boolean keepsEveryKey() {
        return true;
    }

    @Override
    public String advice(DataType type, List<String> path, String value) {
        return type.kind().isNested()
                ? ""
                : new ExactParser(type, root.scalarsAt(path), options).advice(value, path.get(0));
    }

    @Override
    public BatchStream read(
            InputFile file, long start, long end, List<Field> stored, List<Field> wanted, List<Filter> filters) {
        JsonRows rows = new JsonRows(this, Field.names(root.fields()), wanted);
        JsonObjects objects = new JsonObjects(file, options);
        return new RecordBatches(wanted, new MalformedRows(options.mode, options.warnings)) {
            @Override
            protected int advance() {
                return objects.next() ? objects.tape.weight() : -1;
            }

            @Override
            protected boolean appendRecord() {
                Supplier<String> problem = rows.append(objects.tape, 0, columns);
                return problem == null || malformed.keeps(() -> "At " + objects.place() + ", " + problem.get());
            }

            @Override
            protected void closeFile() {
                objects.close();
            }
        };
    }
}
