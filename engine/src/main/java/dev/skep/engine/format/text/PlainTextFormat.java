package dev.skep.engine.format.text;

import dev.skep.connector.DataType;
import dev.skep.connector.Field;
import dev.skep.connector.Filter;
import dev.skep.engine.error.Condition;
import dev.skep.engine.error.Warnings;
import dev.skep.engine.format.FileEncoder;
import dev.skep.engine.format.FileFormat;
import dev.skep.engine.format.FormatContext;
import dev.skep.engine.storage.InputFile;
import dev.skep.engine.vector.BatchStream;
import dev.skep.engine.vector.BytesBuilder;
import dev.skep.engine.vector.BytesVector;
import dev.skep.engine.vector.Vector;
import java.util.List;

/** Spark's {@code USING text}: one string column, with a row for each line. */
public final class PlainTextFormat implements FileFormat {
    private final TextCodec codec;
    private final Warnings warnings;

    public PlainTextFormat(FormatContext context) {
        codec = TextCodec.chosen(context.options());
        warnings = context.warnings();
        if (context.options().containsKey("lineSep")
                || Boolean.parseBoolean(context.options().get("wholetext"))) {
            throw Condition.UNSUPPORTED_FEATURE.error(
                    "Skep does not support the options lineSep and wholetext for text.");
        }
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
        return LineReader.isSplittable(file);
    }

    @Override
    public BatchStream read(
            InputFile file, long start, long end, List<Field> stored, List<Field> wanted, List<Filter> filters) {
        requireOneColumn(stored);
        return new LineBatches(
                new LineReader(file, start, end),
                0,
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
        return new LineEncoder(codec, (batch, row, out) -> {
            Vector column = batch.column(0);
            if (!column.isNull(row)) {
                BytesVector strings = column.base().asBytes();
                out.write(
                        strings.data(), strings.starts()[column.baseRow(row)], strings.lengths()[column.baseRow(row)]);
            }
        });
    }

    private static void requireOneColumn(List<Field> columns) {
        if (columns.size() != 1) {
            throw Condition.INVALID_TABLE_DEFINITION.error(
                    "A table USING text has one column beside its partitions, not " + columns.size() + ".");
        }
    }
}
