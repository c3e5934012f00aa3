package dev.skep.engine.format.orc;

import static java.util.Objects.requireNonNull;

import dev.skep.connector.DataType;
import dev.skep.connector.Field;
import dev.skep.engine.error.Condition;
import dev.skep.engine.error.SkepException;
import dev.skep.engine.format.FieldId;
import dev.skep.engine.format.FileEncoder;
import dev.skep.engine.format.FormatContext;
import dev.skep.engine.format.MeasuringEncoder;
import dev.skep.engine.storage.HadoopSite;
import dev.skep.engine.vector.Batch;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.orc.MemoryManager;
import org.apache.orc.OrcConf;
import org.apache.orc.OrcFile;
import org.apache.orc.OrcProto;
import org.apache.orc.TypeDescription;
import org.apache.orc.impl.PhysicalFsWriter;
import org.apache.orc.impl.WriterImpl;
import org.apache.orc.impl.writer.WriterEncryptionVariant;
import org.jspecify.annotations.Nullable;

/** Writes files with the library's writer, whose stripes are kept within the task's share of memory. */
final class OrcEncoder implements FileEncoder {

    private final List<Field> columns;
    private final OrcFile.WriterOptions options;
    private final VectorizedRowBatch rows;
    private final ColumnFiller filler;
    private @Nullable SealingOutput sealing;
    private @Nullable FSDataOutputStream output;
    private @Nullable WriterImpl writer;
    private int stripes;

    OrcEncoder(List<Field> columns, String codec, long bufferBytes, FormatContext context) {
        this.columns = columns;
        TypeDescription schema = OrcTypes.describe(new DataType.StructType(columns));
        try {
            Configuration configuration = configuration(context.options(), codec);
            if (!FileEncoder.affordsDictionaries(schema.getMaximumId(), bufferBytes)) {
                OrcConf.DICTIONARY_KEY_SIZE_THRESHOLD.setDouble(configuration, 0);
            }
            options = OrcFile.writerOptions(configuration);
        } catch (IllegalArgumentException e) {
            throw invalidOption(e);
        }
        // Trino knows no other calendar, and Spark and Hive 4 go by the footer's mark.
        boolean proleptic = context.flag(OrcConf.PROLEPTIC_GREGORIAN.getAttribute(), true);
        options.setSchema(schema)
                .setProlepticGregorian(proleptic)
                .stripeSize(Math.min(options.getStripeSize(), bufferBytes))
                .blockPadding(false)
                .memory(new OwnMemory());
        rows = schema.createRowBatch(TypeDescription.RowBatchVersion.USE_DECIMAL64, 1);
        filler = new ColumnFiller(proleptic);
    }

    /** An encoder as the constructor makes, with field ids and metrics. */
    static MeasuringEncoder measuring(
            List<Field> columns, List<FieldId> ids, String codec, long bufferBytes, FormatContext context) {
        FieldId.check(columns, ids);
        OrcEncoder encoder = new OrcEncoder(columns, codec, bufferBytes, context);
        OrcTypes.number(encoder.options.getSchema(), ids);
        boolean proleptic = encoder.options.getProlepticGregorian();
        return new MeasuringEncoder(
                encoder,
                columns,
                ids,
                elements -> WriterMetrics.of(requireNonNull(encoder.writer), columns, ids, elements, proleptic));
    }

    private static Configuration configuration(Map<String, String> given, String codec) {
        Configuration configuration = new Configuration(false);
        // After every batch, since the default of 5000 rows may be far more than the buffer.
        OrcConf.ROWS_BETWEEN_CHECKS.setInt(configuration, 1);
        given.forEach((key, value) -> {
            if (key.regionMatches(true, 0, "orc.", 0, 4)) {
                configuration.set(key.toLowerCase(Locale.ROOT), value);
            }
        });
        if (OrcConf.ENCRYPTION.getString(configuration) != null) {
            throw Condition.UNSUPPORTED_FEATURE.error("Skep does not encrypt ORC columns, as orc.encrypt asks.");
        }
        OrcConf.COMPRESS.setString(configuration, codec.toUpperCase(Locale.ROOT));
        return configuration;
    }

    private static SkepException invalidOption(IllegalArgumentException cause) {
        return Condition.INVALID_OPTIONS.error("An option that starts with orc. is not valid: " + cause.getMessage());
    }

    @Override
    public void begin(OutputStream out) throws IOException {
        SealingOutput file = new SealingOutput(out);
        sealing = file;
        stripes = 0;
        output = new FSDataOutputStream(file, null);
        try {
            OrcFile.WriterOptions own = options.clone();
            own.physicalWriter(new PhysicalFsWriter(output, own, new WriterEncryptionVariant[0]) {
                @Override
                public void finalizeStripe(
                        OrcProto.StripeFooter.Builder footer, OrcProto.StripeInformation.Builder entry)
                        throws IOException {
                    stripes++;
                    super.finalizeStripe(footer, entry);
                }

                @Override
                public void writeFileMetadata(OrcProto.Metadata.Builder metadata) throws IOException {
                    file.startTail();
                    super.writeFileMetadata(metadata);
                }
            });
            writer = HadoopSite.withOwnClasses(() -> new WriterImpl(null, new Path("file"), own));
        } catch (IllegalArgumentException e) {
            throw invalidOption(e);
        }
    }

    @Override
    public void write(Batch batch) throws IOException {
        for (int i = 0; i < columns.size(); i++) {
            filler.fill(columns.get(i).name(), batch.column(i), rows.cols[i]);
        }
        rows.size = batch.size();
        requireNonNull(writer).addRowBatch(rows);
    }

    @Override
    public long estimatedSize() {
        return requireNonNull(output).getPos() + requireNonNull(writer).estimateMemory();
    }

    @Override
    public void limitBuffer(long bytes) throws IOException {
        requireNonNull(writer).checkMemory(Math.min(1, (double) bytes / options.getStripeSize()));
    }

    @Override
    public boolean isFull() {
        return stripes * options.getSchema().getMaximumId() >= MOST_CHUNKS;
    }

    @Override
    public void end() throws IOException {
        requireNonNull(writer).close();
        requireNonNull(sealing).finish();
    }

    /** The library's default is one pool for the whole JVM, which would keep an aborted writer for ever. */
    private static final class OwnMemory implements MemoryManager {
        @Override
        public void addWriter(Path path, long bytes, Callback callback) {}

        @Override
        public void removeWriter(Path path) {}

        @Override
        @SuppressWarnings("deprecation")
        public void addedRow(int rows) {}
    }
}
