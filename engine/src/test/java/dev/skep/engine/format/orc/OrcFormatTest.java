package dev.skep.engine.format.orc;

import static dev.skep.engine.format.FormatFixture.read;
import static dev.skep.engine.format.FormatFixture.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skep.connector.DataType;
import dev.skep.connector.DataType.DecimalType;
import dev.skep.connector.DataType.StructType;
import dev.skep.connector.Field;
import dev.skep.connector.Filter;
import dev.skep.connector.Filter.Operator;
import dev.skep.connector.capability.Statistics;
import dev.skep.engine.error.SkepException;
import dev.skep.engine.error.Warnings;
import dev.skep.engine.format.FileEncoder;
import dev.skep.engine.format.FileFormat;
import dev.skep.engine.format.FormatFixture;
import dev.skep.engine.format.FormatFixture.MemoryFile;
import dev.skep.engine.format.RandomData;
import dev.skep.engine.storage.InputFile;
import dev.skep.engine.vector.Batch;
import dev.skep.engine.vector.BatchStream;
import dev.skep.engine.vector.ConstantVector;
import dev.skep.engine.vector.Vector;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.ql.exec.vector.DateColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.TimestampColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.orc.OrcFile;
import org.apache.orc.TypeDescription;
import org.apache.orc.Writer;
import org.apache.orc.impl.PhysicalFsWriter;
import org.apache.orc.impl.WriterImpl;
import org.apache.orc.impl.writer.WriterEncryptionVariant;
import org.junit.jupiter.api.Test;

class OrcFormatTest {
    private static final int WHOLE = Integer.MAX_VALUE;
    private static final List<String> CODECS = List.of("zstd", "snappy", "zlib", "lz4", "lzo", "none");

    private final Warnings warnings = new Warnings();
    private final FileFormat orc = format();

    private FileFormat format(String... options) {
        return FormatFixture.format("orc", warnings, options);
    }

    private static List<Field> c(DataType type) {
        return List.of(new Field("c", type));
    }

    private MemoryFile file(List<Field> columns, List<?>... values) throws IOException {
        List<Vector> vectors = IntStream.range(0, values.length)
                .<Vector>mapToObj(i -> Vector.of(columns.get(i).type(), values[i]))
                .toList();
        return new MemoryFile(
                "one.orc", write(orc.newEncoder(columns, WHOLE), List.of(new Batch(vectors, values[0].size()))));
    }

    private List<Object> values(InputFile file, DataType type, Filter... filters) {
        return read(orc, file, WHOLE, c(type), filters).stream()
                .map(row -> row.get(0))
                .toList();
    }

    private boolean keeps(DataType type, Operator operator, Object value, Object... stored) throws IOException {
        return !values(file(c(type), Arrays.asList(stored)), type, new Filter.Comparison("C", operator, value))
                .isEmpty();
    }

    @Test
    void oneEncoderWritesManyFilesThatReadBackInRanges() throws IOException {
        for (int seed = 0; seed < 12; seed++) {
            RandomData data = new RandomData(seed);
            List<Field> columns = data.fields(6, 3);
            FileFormat format = format(
                    "orc.compress",
                    CODECS.get(seed % CODECS.size()),
                    "orc.proleptic.gregorian",
                    String.valueOf(seed < 8));
            FileEncoder encoder = format.newEncoder(columns, seed % 2 == 1 ? 50_000 : WHOLE);
            for (int rows : new int[] {seed < 4 ? 6000 : 700, 1, 300}) {
                Batch first = data.batch(columns, rows);
                List<Batch> batches = List.of(first, data.batch(columns, rows), first);
                InputFile file = new MemoryFile("random", write(encoder, batches));
                assertThat(format.inferColumns(List.of(file))).isEqualTo(columns);
                List<List<Object>> expected = batches.stream()
                        .flatMap(batch -> FormatFixture.rows(batch).stream())
                        .toList();
                assertThat(read(format, file, file.length() / 3, columns))
                        .as("seed %d, %d rows", seed, rows)
                        .isEqualTo(expected);
                assertThat(read(format, file, file.length() / 3, List.of())).hasSize(3 * rows);
            }
        }
    }

    @Test
    void aSmallBufferMakesStripesThatTasksShare() throws IOException {
        Random random = new Random(1);
        List<Batch> batches = Stream.generate(() -> new Batch(
                        List.of(Vector.of(
                                DataType.BIGINT, random.longs(4000).boxed().toList())),
                        4000))
                .limit(20)
                .toList();
        InputFile file = new MemoryFile("striped", write(orc.newEncoder(c(DataType.BIGINT), 50_000), batches));
        int rows = 0;
        try (BatchStream half =
                orc.read(file, 0, file.length() / 2, c(DataType.BIGINT), c(DataType.BIGINT), List.of())) {
            for (Batch batch = half.next(); batch != null; batch = half.next()) {
                rows += batch.size();
            }
        }
        assertThat(rows).isBetween(30_000, 50_000);
    }

    @Test
    void skipsOnlyRowGroupsThatCannotMatch() throws IOException {
        assertThat(keeps(DataType.INT, Operator.GREATER, 9, -5, null, 9)).isFalse();
        assertThat(keeps(DataType.INT, Operator.GREATER_OR_EQUAL, 9, -5, null, 9))
                .isTrue();
        assertThat(keeps(DataType.INT, Operator.NOT_EQUAL, 9, 9, 9)).isFalse();
        assertThat(keeps(DataType.STRING, Operator.LESS, "b", "b", "c")).isFalse();
        assertThat(keeps(DataType.STRING, Operator.GREATER, "\uFFFD", "🐝")).isTrue();
        assertThat(keeps(DataType.DOUBLE, Operator.GREATER, 2.0, 1.0, 1.5)).isFalse();
        assertThat(keeps(DataType.DOUBLE, Operator.GREATER, 2.0, 1.0, Double.NaN))
                .isTrue();
        assertThat(keeps(DataType.DOUBLE, Operator.EQUAL, 0.0, -0.0)).isTrue();
        assertThat(keeps(DataType.FLOAT, Operator.EQUAL, 1.1f, 1.1f)).isTrue();
        assertThat(keeps(new DecimalType(5, 2), Operator.EQUAL, new BigDecimal("1.50"), new BigDecimal("1.50")))
                .isTrue();
        assertThat(keeps(new DecimalType(5, 2), Operator.LESS, new BigDecimal("1.50"), new BigDecimal("1.50")))
                .isFalse();
        LocalDate old = LocalDate.of(1000, 3, 1);
        assertThat(keeps(DataType.DATE, Operator.EQUAL, old, old)).isTrue();
        assertThat(keeps(DataType.DATE, Operator.GREATER, LocalDate.EPOCH, old)).isFalse();
        Instant time = Instant.parse("2024-01-01T00:00:00.000001Z");
        assertThat(keeps(DataType.TIMESTAMP, Operator.EQUAL, time, time)).isTrue();
        assertThat(keeps(DataType.TIMESTAMP, Operator.LESS, Instant.EPOCH, time))
                .isFalse();
    }

    @Test
    void pushedFiltersLoseNoMatchingRow() throws IOException {
        RandomData data = new RandomData(5);
        Random random = new Random(5);
        List<Field> columns = data.fields(30, 0);
        FileFormat indexed = format("orc.row.index.stride", "1000", "orc.bloom.filter.columns", "*");
        List<Batch> batches =
                Stream.generate(() -> data.batch(columns, 1000)).limit(3).toList();
        InputFile file = new MemoryFile("indexed", write(indexed.newEncoder(columns, WHOLE), batches));
        for (int i = 0; i < columns.size(); i++) {
            List<Field> column = List.of(columns.get(i));
            for (Batch batch : batches) {
                List<Object> row = batch.select(List.of(i)).row(random.nextInt(1000));
                String name = columns.get(i).name();
                List<Filter> filters = row.get(0) == null
                        ? List.of(new Filter.IsNull(name))
                        : List.of(
                                new Filter.IsNotNull(name),
                                new Filter.OneOf(name, row),
                                new Filter.Comparison(name, Operator.EQUAL, row.get(0)),
                                new Filter.Comparison(name, Operator.LESS_OR_EQUAL, row.get(0)),
                                new Filter.Comparison(name, Operator.GREATER_OR_EQUAL, row.get(0)));
                assertThat(read(indexed, file, WHOLE, column, filters.toArray(Filter[]::new)))
                        .as("%s", column)
                        .contains(row);
            }
        }
    }

    @Test
    void seeksEveryColumnToTheRowGroupsThatMatch() throws IOException {
        for (int seed = 0; seed < CODECS.size(); seed++) {
            RandomData data = new RandomData(seed);
            List<Field> columns = new ArrayList<>(data.fields(12, 2));
            List<Vector> vectors = new ArrayList<>(data.batch(columns, 5500).columns());
            columns.add(new Field("id", DataType.INT));
            vectors.add(Vector.of(DataType.INT, IntStream.range(0, 5500).boxed().toList()));
            Batch batch = new Batch(vectors, 5500);
            FileFormat indexed = format("orc.row.index.stride", "1000", "compression", CODECS.get(seed));
            InputFile file = new MemoryFile(
                    "indexed", write(indexed.newEncoder(columns, seed % 2 == 0 ? WHOLE : 1000), List.of(batch, batch)));
            List<List<Object>> rows = read(indexed, file, WHOLE, columns, new Filter.OneOf("id", List.of(1200, 5499)));
            for (List<Object> row : rows) {
                assertThat(row).isEqualTo(batch.row((Integer) row.get(12)));
            }
            assertThat(rows.size()).isLessThan(5500);
            assertThat(rows.stream().map(row -> row.get(12)).filter(Set.of(1200, 5499)::contains))
                    .hasSize(4);
        }
    }

    @Test
    void anyChoiceOfStripesAndRowGroupsGivesTheirRows() throws IOException {
        for (int seed = 0; seed < 2 * CODECS.size(); seed++) {
            RandomData data = new RandomData(seed);
            Random random = new Random(seed);
            List<Field> others = new ArrayList<>(data.fields(8, 2));
            others.add(new Field("repeated", DataType.STRING));
            List<Field> columns = new ArrayList<>(others);
            columns.add(new Field("id", DataType.INT));
            List<Batch> groups = new ArrayList<>();
            for (int id = 0; id < 6; id++) {
                List<Vector> vectors = new ArrayList<>(data.batch(others, 1000).columns());
                vectors.set(8, ConstantVector.of(DataType.STRING, "a", 1000));
                vectors.replaceAll(each -> random.nextInt(3) == 0 ? ConstantVector.of(each.type(), null, 1000) : each);
                vectors.add(ConstantVector.of(DataType.INT, id, 1000));
                groups.add(new Batch(vectors, 1000));
            }
            FileFormat indexed = format("orc.row.index.stride", "1000", "compression", CODECS.get(seed / 2));
            InputFile file =
                    new MemoryFile("indexed", write(indexed.newEncoder(columns, seed % 2 == 0 ? WHOLE : 1000), groups));
            for (List<Integer> ids : List.of(List.of(9), List.of(0), List.of(5), List.of(1, 2, 4))) {
                assertThat(read(indexed, file, WHOLE, columns, new Filter.OneOf("id", List.copyOf(ids))))
                        .as("seed %d, groups %s", seed, ids)
                        .isEqualTo(ids.stream()
                                .filter(id -> id < groups.size())
                                .flatMap(id -> FormatFixture.rows(groups.get(id)).stream())
                                .toList());
            }
        }
    }

    @Test
    void filtersOnColumnsWithOddNames() throws IOException {
        List<Field> columns = List.of(new Field("a.`b` c", DataType.INT));
        InputFile file = file(columns, List.of(1));
        assertThat(read(orc, file, WHOLE, columns, new Filter.Comparison("a.`b` c", Operator.EQUAL, 1)))
                .hasSize(1);
        assertThat(read(orc, file, WHOLE, columns, new Filter.Comparison("a.`b` c", Operator.EQUAL, 2)))
                .isEmpty();
    }

    @Test
    void matchesHivesUnnamedColumnsByPosition() throws IOException {
        InputFile file = file(
                List.of(new Field("_col0", DataType.INT), new Field("_col1", DataType.STRING)),
                List.of(1),
                List.of("x"));
        List<Field> table = List.of(
                new Field("id", DataType.BIGINT),
                new Field("name", DataType.STRING),
                new Field("added", DataType.DATE));
        try (BatchStream rows = orc.read(
                file,
                0,
                file.length(),
                table,
                List.of(table.get(2), table.get(1)),
                List.of(new Filter.Comparison("name", Operator.EQUAL, "x")))) {
            assertThat(rows.next().row(0)).containsExactly(null, "x");
        }
    }

    @Test
    void matchesFieldsByNameInAnyCase() throws IOException {
        DataType stored = new StructType(List.of(new Field("X", DataType.INT), new Field("dropped", DataType.STRING)));
        InputFile file = file(c(new DataType.ArrayType(stored)), List.of(Arrays.asList(List.of(1, "a"), null)));
        DataType wanted = new StructType(List.of(new Field("added", DataType.DATE), new Field("x", DataType.BIGINT)));
        assertThat(values(file, new DataType.ArrayType(wanted)))
                .containsExactly(Arrays.asList(Arrays.asList(null, 1L), null));
        DataType allNew = new StructType(List.of(new Field("added", DataType.DATE)));
        assertThat(values(file, new DataType.ArrayType(allNew))).hasToString("[[[null], null]]");
    }

    @Test
    void refusesWhatItCannotConvertOrTellApart() throws IOException {
        InputFile times = file(c(DataType.TIMESTAMP), List.of(Instant.EPOCH));
        assertThatThrownBy(() -> values(times, DataType.TIMESTAMP_NTZ))
                .hasMessageContainingAll("one.orc", "`c`", "holds timestamp", "timestamp_ntz");
        InputFile sameNames =
                file(List.of(new Field("c", DataType.INT), new Field("C", DataType.INT)), List.of(1), List.of(2));
        assertThatThrownBy(() -> values(sameNames, DataType.INT)).hasMessageContainingAll("one.orc", "[c, C]");
    }

    @Test
    void keepsMarkedTypesAndSignedZeros() throws IOException {
        DataType type = new DataType.IntervalType(DataType.IntervalUnit.DAY, DataType.IntervalUnit.SECOND);
        assertThat(orc.inferColumns(List.of(file(c(type), List.of(Duration.ofHours(1))))))
                .isEqualTo(c(type));
        assertThat(values(file(c(DataType.DOUBLE), List.of(0.0, -0.0)), DataType.DOUBLE))
                .containsExactly(0.0, -0.0);
    }

    @Test
    void refusesValuesThatTheFormatCannotHold() throws IOException {
        List<Instant> exact = Stream.of(
                        "1969-12-31T23:59:58.5Z",
                        "1969-12-31T23:59:59Z",
                        "1969-12-31T23:59:59.000999Z",
                        "-0100-01-01T00:00:00.000001Z")
                .map(Instant::parse)
                .toList();
        assertThat(values(file(c(DataType.TIMESTAMP), exact), DataType.TIMESTAMP))
                .isEqualTo(exact);
        assertThat(warnings.list()).isEmpty();
        List<LocalDate> skipped = List.of(LocalDate.of(1582, 10, 10));
        assertThat(values(file(c(DataType.DATE), skipped), DataType.DATE)).isEqualTo(skipped);
        FileEncoder legacy = format("orc.proleptic.gregorian", "false").newEncoder(c(DataType.DATE), WHOLE);
        assertThatThrownBy(() -> write(legacy, List.of(new Batch(List.of(Vector.of(DataType.DATE, skipped)), 1))))
                .hasMessageContainingAll("DATETIME_OVERFLOW", "1582-10-10");
        assertThatThrownBy(() -> file(c(DataType.TIMESTAMP), List.of(Instant.ofEpochMilli(-500))))
                .hasMessageContainingAll("DATETIME_OVERFLOW", "1969-12-31T23:59:59.500Z", "`c`");
    }

    @Test
    void readsOtherWritersDatesAndTimes() throws IOException {
        LocalDate skipped = LocalDate.of(1582, 10, 10);
        TypeDescription schema = TypeDescription.fromString("struct<c:date,t:timestamp,arrow:timestamp>");
        VectorizedRowBatch rows = schema.createRowBatch();
        ((DateColumnVector) rows.cols[0]).setUsingProlepticCalendar(true).vector[0] = skipped.toEpochDay();
        ((TimestampColumnVector) rows.cols[1]).set(0, Timestamp.from(Instant.ofEpochSecond(5, 1001)));
        ((TimestampColumnVector) rows.cols[2]).time[0] = -1000;
        ((TimestampColumnVector) rows.cols[2]).nanos[0] = -500_000_000;
        rows.size = 1;
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        OrcFile.WriterOptions options = OrcFile.writerOptions(new Configuration(false))
                .setSchema(schema)
                .setProlepticGregorian(true);
        options.physicalWriter(
                new PhysicalFsWriter(new FSDataOutputStream(bytes, null), options, new WriterEncryptionVariant[0]));
        try (Writer writer = new WriterImpl(null, new Path("file"), options)) {
            writer.addRowBatch(rows);
        }
        InputFile file = new MemoryFile("theirs.orc", bytes.toByteArray());
        assertThat(read(orc, file, WHOLE, orc.inferColumns(List.of(file))))
                .containsExactly(List.of(skipped, Instant.ofEpochSecond(5, 1000), Instant.ofEpochMilli(-1500)));
        assertThat(warnings.list().get(0).message()).contains("`t`", "theirs.orc", "nanoseconds");
    }

    @Test
    void aBitFlippedInAnyBlockIsSeen() throws IOException {
        Random random = new Random(2);
        List<Field> columns = List.of(new Field("a", DataType.BIGINT), new Field("b", DataType.BIGINT));
        List<Batch> batches = Stream.generate(() ->
                        Vector.of(DataType.BIGINT, random.longs(4000).boxed().toList()))
                .map(values -> new Batch(List.of(values, values), 4000))
                .limit(8)
                .toList();
        byte[] bytes = write(format("compression", "none").newEncoder(columns, 200_000), batches);
        assertThat(read(orc, new MemoryFile("whole", bytes), 100_000, columns)).hasSize(32_000);
        for (int at = 1000; at < bytes.length - 1000; at += 30_011) {
            byte[] changed = bytes.clone();
            changed[at] ^= 4;
            assertThatThrownBy(() -> read(orc, new MemoryFile("changed.orc", changed), WHOLE, columns))
                    .hasMessageContainingAll("changed.orc", "checksum");
        }
    }

    @Test
    void givesRowCountsAndRanges() throws IOException {
        assertThat(orc.statistics(file(c(DataType.INT), Arrays.asList(-5, null, 9)), c(DataType.INT)))
                .isEqualTo(new Statistics(3, Map.of("c", new Statistics.Range(-5, 9))));
    }

    @Test
    void namesFilesByCodecAndRefusesBadOptions() {
        assertThat(orc.extension()).isEqualTo(".zstd.orc");
        assertThat(format("compression", "uncompressed", "orc.compress", "ZLIB").extension())
                .isEqualTo(".orc");
        assertThat(format("orc.compress", "ZLIB", "spark.sql.orc.compression.codec", "lz4")
                        .extension())
                .isEqualTo(".zlib.orc");
        assertThatThrownBy(() -> format("compression", "gzip")).hasMessageContainingAll("CODEC_NOT_AVAILABLE", "gzip");
        assertThatThrownBy(() -> format("orc.stripe.size", "big").newEncoder(c(DataType.INT), WHOLE))
                .hasMessageContainingAll("INVALID_OPTIONS", "big");
        assertThatThrownBy(() -> format("orc.encrypt", "key:c").newEncoder(c(DataType.INT), WHOLE))
                .hasMessageContaining("orc.encrypt");
    }

    @Test
    void damagedFilesFailByName() throws IOException {
        RandomData data = new RandomData(3);
        List<Field> columns = data.fields(8, 2);
        Random random = new Random(3);
        for (String codec : CODECS) {
            byte[] bytes =
                    write(format("compression", codec).newEncoder(columns, WHOLE), List.of(data.batch(columns, 200)));
            for (int length : new int[] {1, 3, 4, bytes.length / 2, bytes.length - 1}) {
                assertThatThrownBy(() ->
                                read(orc, new MemoryFile("cut.orc", Arrays.copyOf(bytes, length)), WHOLE, columns))
                        .hasMessageContainingAll("FAILED_READ_FILE", "cut.orc");
            }
            List<List<Object>> rows = read(orc, new MemoryFile("whole.orc", bytes), WHOLE, columns);
            for (int trial = 0; trial < 60; trial++) {
                byte[] changed = bytes.clone();
                changed[random.nextInt(changed.length)] ^= (byte) (1 + random.nextInt(255));
                try {
                    assertThat(read(orc, new MemoryFile("changed.orc", changed), WHOLE, columns))
                            .isEqualTo(rows);
                } catch (SkepException e) {
                    assertThat(e).hasMessageContaining("changed.orc");
                }
            }
        }
    }
}
