package dev.skep.engine.format.text;

import dev.skep.connector.DataType;
import dev.skep.connector.Field;
import dev.skep.connector.Filter;
import dev.skep.engine.config.Quantities;
import dev.skep.engine.error.Condition;
import dev.skep.engine.format.FileEncoder;
import dev.skep.engine.format.FileFormat;
import dev.skep.engine.format.FormatContext;
import dev.skep.engine.storage.InputFile;
import dev.skep.engine.vector.BatchStream;
import dev.skep.engine.vector.Layout;
import java.util.List;
import java.util.Map;

/** {@code STORED AS TEXTFILE}. Quotes mean nothing, missing fields are NULL and extra ones are dropped. */
public final class HiveTextFormat implements FileFormat {
    private final FormatContext context;
    private final Delimiters delimiters;
    private final TextCodec codec;
    private final int headerLines;

    public HiveTextFormat(FormatContext context) {
        this.context = context;
        Map<String, String> options = context.options();
        delimiters = new Delimiters(options);
        codec = TextCodec.chosen(options);
        headerLines = (int) Quantities.count(
                "skip.header.line.count", options.getOrDefault("skip.header.line.count", "0"), 0, Integer.MAX_VALUE);
        Map.of(
                        "line.delim",
                        "\n",
                        "skip.footer.line.count",
                        "0",
                        "serialization.encoding",
                        "UTF-8",
                        "serialization.last.column.takes.rest",
                        "false")
                .forEach((key, supported) -> {
                    if (!options.getOrDefault(key, supported).equalsIgnoreCase(supported)) {
                        throw Condition.UNSUPPORTED_FEATURE.error(
                                "Skep does not support " + key + " = '" + options.get(key) + "'.");
                    }
                });
    }

    @Override
    public String extension() {
        return codec.ending();
    }

    @Override
    public boolean supports(DataType type) {
        return type.kind() != DataType.Kind.VOID
                && type.kind() != DataType.Kind.CALENDAR_INTERVAL
                && Delimiters.levels(type) < delimiters.separators.length
                && Layout.childTypes(type).stream().allMatch(this::supports);
    }

    @Override
    public List<Field> inferColumns(List<InputFile> files) {
        throw Condition.UNABLE_TO_INFER_SCHEMA.error("A TEXTFILE does not name its columns. Declare them.");
    }

    @Override
    public boolean isSplittable(InputFile file) {
        return headerLines <= 1 && LineReader.isSplittable(file);
    }

    @Override
    public BatchStream read(
            InputFile file, long start, long end, List<Field> stored, List<Field> wanted, List<Filter> filters) {
        DelimitedParser parser = new DelimitedParser(delimiters, stored, wanted, context.zone());
        return new LineBatches(
                new LineReader(file, start, end), start == 0 ? headerLines : 0, wanted, parser, context.warnings());
    }

    @Override
    public FileEncoder newEncoder(List<Field> columns, long bufferBytes) {
        if (headerLines > 0) {
            throw Condition.UNSUPPORTED_FEATURE.error(
                    "Skep does not write to a table with skip.header.line.count, whose readers would skip each file's first rows.");
        }
        return new LineEncoder(codec, new DelimitedWriter(delimiters, columns, context));
    }
}
