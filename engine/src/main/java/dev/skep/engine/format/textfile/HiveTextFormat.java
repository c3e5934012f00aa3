package dev.skep.engine.format.textfile;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skep.connector.DataType;
import dev.skep.connector.Field;
import dev.skep.connector.Filter;
import dev.skep.engine.config.Quantities;
import dev.skep.engine.error.Condition;
import dev.skep.engine.format.FileEncoder;
import dev.skep.engine.format.FileFormat;
import dev.skep.engine.format.FormatContext;
import dev.skep.engine.format.lines.LineBatches;
import dev.skep.engine.format.lines.LineEncoder;
import dev.skep.engine.format.lines.LineReader;
import dev.skep.engine.format.lines.LineSyntax;
import dev.skep.engine.format.lines.TextCodec;
import dev.skep.engine.function.document.Options;
import dev.skep.engine.storage.InputFile;
import dev.skep.engine.vector.BatchStream;
import dev.skep.engine.vector.Layout;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** {@code STORED AS TEXTFILE}, delimited or with the OpenCSVSerde. Missing fields are NULL and extra ones are dropped. */
public final class HiveTextFormat implements FileFormat {
    private final FormatContext context;
    private final Delimiters delimiters;
    private final @Nullable QuotedFields quoted;
    private final TextCodec codec;
    private final LineSyntax syntax;
    private final int headerLines;
    private final int footerLines;

    public HiveTextFormat(FormatContext context) {
        this.context = context;
        Map<String, String> options = context.options();
        delimiters = new Delimiters(options);
        syntax = LineSyntax.ofHive(new Options("TEXTFILE", options, context.zone()));
        quoted = Serde.of(options) == Serde.OPEN_CSV ? new QuotedFields(context, syntax) : null;
        codec = TextCodec.chosenForHive(options);
        headerLines = lineCount("skip.header.line.count");
        footerLines = lineCount("skip.footer.line.count");
    }

    private int lineCount(String key) {
        return (int) Quantities.count(key, context.options().getOrDefault(key, "0"), 0, 1_000_000);
    }

    /** Hive and Spark keep this format's timestamps on the JVM's clock, whatever the session's. */
    static ZoneId zone() {
        return ZoneId.systemDefault();
    }

    @Override
    public String extension() {
        return codec.ending();
    }

    @Override
    public boolean supports(DataType type) {
        return type.kind() != DataType.Kind.VOID
                && type.kind() != DataType.Kind.CALENDAR_INTERVAL
                && (quoted == null || !(type.kind().isNested() || type.kind() == DataType.Kind.BINARY))
                && Delimiters.levels(type) < delimiters.separators.length
                && Layout.childTypes(type).stream().allMatch(this::supports);
    }

    @Override
    public List<Field> inferColumns(List<InputFile> files) {
        throw Condition.UNABLE_TO_INFER_SCHEMA.error("A TEXTFILE does not name its columns. Declare them.");
    }

    @Override
    public boolean isSplittable(InputFile file) {
        return headerLines <= 1 && footerLines == 0 && syntax.isSplittable(file);
    }

    @Override
    public BatchStream read(
            InputFile file, long start, long end, List<Field> stored, List<Field> wanted, List<Filter> filters) {
        LineBatches.RowParser parser = quoted != null
                ? quoted.parser(stored, wanted, context.copied(file))
                : new DelimitedParser(
                        delimiters,
                        stored,
                        wanted,
                        context.options().containsKey(FormatContext.COUNT_FIELDS),
                        context.copied(file));
        long rows = footerLines == 0 ? Long.MAX_VALUE : countLines(file) - headerLines - footerLines;
        return new LineBatches(
                new LineReader(file, start, end, syntax),
                start == 0 ? headerLines : 0,
                rows,
                wanted,
                parser,
                context.warnings());
    }

    private long countLines(InputFile file) {
        long count = 0;
        try (LineReader lines = new LineReader(file, 0, file.length(), syntax)) {
            while (lines.next()) {
                count++;
            }
        }
        return count;
    }

    /** Each file gets the lines that its readers will skip: the columns' names, and then empty ones. */
    @Override
    public FileEncoder newEncoder(List<Field> columns, long bufferBytes) {
        LineEncoder.RowText rows = quoted != null
                ? quoted.writer(columns)
                : new DelimitedWriter(delimiters, columns, syntax, context.exports());
        String separator = String.valueOf(quoted != null ? quoted.separator : (char) delimiters.separators[0]);
        String names = String.join(separator, Field.names(columns)).replaceAll("[\r\n]", " ");
        String ending = new String(syntax.ending(), UTF_8);
        return new LineEncoder(
                codec,
                syntax,
                rows,
                new LineEncoder.Frame(
                        headerLines == 0 ? "" : names.replace(ending, "") + ending.repeat(headerLines),
                        "",
                        ending.repeat(footerLines)));
    }
}
