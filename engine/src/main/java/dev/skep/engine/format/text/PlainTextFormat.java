package dev.skep.engine.format.text;

import dev.skep.connector.DataType;
import dev.skep.connector.Field;
import dev.skep.connector.Filter;
import dev.skep.engine.error.Condition;
import dev.skep.engine.error.Warnings;
import dev.skep.engine.format.FileEncoder;
import dev.skep.engine.format.FileFormat;
import dev.skep.engine.format.FormatContext;
import dev.skep.engine.format.lines.LineBatches;
import dev.skep.engine.format.lines.LineBuffer;
import dev.skep.engine.format.lines.LineEncoder;
import dev.skep.engine.format.lines.LineReader;
import dev.skep.engine.format.lines.LineSyntax;
import dev.skep.engine.format.lines.TextCodec;
import dev.skep.engine.format.lines.Unwritable;
import dev.skep.engine.function.document.Options;
import dev.skep.engine.storage.InputFile;
import dev.skep.engine.vector.Batch;
import dev.skep.engine.vector.BatchStream;
import dev.skep.engine.vector.BytesBuilder;
import dev.skep.engine.vector.BytesVector;
import dev.skep.engine.vector.Vector;
import java.util.Collections;
import java.util.List;

/** Spark's {@code USING text}: one string column, with a row for each line. */
public final class PlainTextFormat implements FileFormat {
    private final TextCodec codec;
    private final Warnings warnings;
    private final LineSyntax syntax;
    private final boolean wholeFiles;
    private final boolean exports;

    public PlainTextFormat(FormatContext context) {
        codec = TextCodec.chosen(context.options());
        warnings = context.warnings();
        exports = context.exports();
        Options options = new Options("text", context.options(), context.zone());
        syntax = LineSyntax.of(options);
        wholeFiles = options.flag("wholetext", false);
    }

    @Override
    public String extension() {
        return ".txt" + codec.ending();
    }

    @Override
    public boolean supports(DataType type) {
        return type.kind() == DataType.Kind.STRING;
    }

    @Override
    public List<Field> inferColumns(List<InputFile> files) {
        return List.of(new Field("value", DataType.STRING));
    }

    @Override
    public boolean isSplittable(InputFile file) {
        return !wholeFiles && syntax.isSplittable(file);
    }

    @Override
    public BatchStream read(
            InputFile file, long start, long end, List<Field> stored, List<Field> wanted, List<Filter> filters) {
        requireOneColumn(stored);
        if (wholeFiles) {
            return BatchStream.of(List.of(wholeText(file, wanted)));
        }
        return new LineBatches(
                new LineReader(file, start, end, syntax),
                0,
                Long.MAX_VALUE,
                wanted,
                (line, columns) -> {
                    columns.forEach(column ->
                            ((BytesBuilder) column).appendBytes(line.data(), line.start(), line.end() - line.start()));
                    return null;
                },
                warnings);
    }

    @Override
    public FileEncoder newEncoder(List<Field> columns, long bufferBytes) {
        requireOneColumn(columns);
        if (wholeFiles && !exports) {
            throw Condition.UNSUPPORTED_FEATURE.error(
                    "A table with the option wholetext would read all the rows of a file as one. Write through a table without it.");
        }
        return new LineEncoder(
                codec,
                syntax,
                (batch, row, out) -> writeLine(columns.get(0), batch.column(0), row, out),
                LineEncoder.Frame.NONE);
    }

    private void writeLine(Field column, Vector values, int row, LineBuffer out) {
        if (values.isNull(row)) {
            if (!exports) {
                throw Unwritable.value(column, null, "is an empty line", "Write '' in its place, as with coalesce");
            }
            return;
        }
        BytesVector strings = values.base().asBytes();
        int slot = values.baseRow(row);
        byte[] data = strings.data();
        int start = strings.starts()[slot];
        int end = start + strings.lengths()[slot];
        for (int at = exports || !syntax.hasUsualEnds() ? end : start; at < end; at++) {
            if (data[at] == '\n' || data[at] == '\r') {
                throw Unwritable.value(
                        column, strings.getString(slot), "holds a line break", "Give the table another lineSep");
            }
        }
        out.write(data, start, end - start);
    }

    private Batch wholeText(InputFile file, List<Field> wanted) {
        BytesBuilder text = new BytesBuilder(DataType.STRING);
        try (LineReader reader = new LineReader(file, 0, file.length(), syntax)) {
            text.appendObject(reader.allBytes());
        }
        return new Batch(Collections.nCopies(wanted.size(), text.build()), 1);
    }

    private static void requireOneColumn(List<Field> columns) {
        if (columns.size() != 1) {
            throw Condition.INVALID_TABLE_DEFINITION.error(
                    "A table USING text has one column beside its partitions, not " + columns.size() + ".");
        }
    }
}
