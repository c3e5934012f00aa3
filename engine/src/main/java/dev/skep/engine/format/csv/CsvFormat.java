package dev.skep.engine.format.csv;

import dev.skep.connector.DataType;
import dev.skep.connector.DataType.Kind;
import dev.skep.connector.Field;
import dev.skep.connector.Filter;
import dev.skep.engine.format.FileEncoder;
import dev.skep.engine.format.FileFormat;
import dev.skep.engine.format.FormatContext;
import dev.skep.engine.format.lines.RecordBatches;
import dev.skep.engine.storage.InputFile;
import dev.skep.engine.vector.BatchStream;
import java.util.List;

/** CSV files, whose fields match columns by position. */
public final class CsvFormat implements FileFormat {
    private final CsvOptions options;
    private final FormatContext context;

    public CsvFormat(FormatContext context) {
        options = new CsvOptions(context);
        this.context = context;
    }

    @Override
    public String extension() {
        return "." + options.extension + options.codec.ending();
    }

    @Override
    public boolean supports(DataType type) {
        Kind kind = type.kind();
        return !kind.isNested() && kind != Kind.VOID && kind != Kind.BINARY && kind != Kind.CALENDAR_INTERVAL;
    }

    @Override
    public List<Field> inferColumns(List<InputFile> files) {
        return new CsvInference(options).columns(files);
    }

    @Override
    public boolean isSplittable(InputFile file) {
        return CsvRecords.isSplittable(file, options);
    }

    @Override
    public BatchStream read(
            InputFile file, long start, long end, List<Field> stored, List<Field> wanted, List<Filter> filters) {
        return start > 0 && !isSplittable(file)
                ? BatchStream.of(List.of())
                : RecordBatches.judgingAllColumns(
                        options.textColumn,
                        stored,
                        wanted,
                        columns -> new CsvReader(file, start, end, stored, columns, options, context));
    }

    @Override
    public FileEncoder newEncoder(List<Field> columns, long bufferBytes) {
        return new CsvEncoder(columns, options);
    }
}
