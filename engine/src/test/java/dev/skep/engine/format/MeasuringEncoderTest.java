package dev.skep.engine.format;

import static dev.skep.engine.format.FormatFixture.read;
import static dev.skep.engine.format.FormatFixture.write;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.skep.connector.DataType;
import dev.skep.connector.Field;
import dev.skep.engine.error.Warnings;
import dev.skep.engine.format.FormatFixture.MemoryFile;
import dev.skep.engine.type.TypeParser;
import dev.skep.engine.vector.Batch;
import dev.skep.engine.vector.Layout;
import dev.skep.engine.vector.Vector;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.orc.StripeInformation;
import org.apache.orc.TypeDescription;
import org.apache.orc.impl.OrcTail;
import org.apache.orc.impl.ReaderImpl;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MeasuringEncoderTest {
    private static final int WHOLE = Integer.MAX_VALUE;
    private static final List<Field> NESTED = columns("id BIGINT, tags ARRAY<STRING>, m MAP<INT, STRUCT<x: DOUBLE>>");
    private static final List<FieldId> NESTED_IDS = List.of(
            new FieldId(7),
            new FieldId(2, new FieldId(30)),
            new FieldId(5, new FieldId(40), new FieldId(41, new FieldId(9))));

    private static List<Field> columns(String text) {
        return ((DataType.StructType) TypeParser.parseSchema(text)).fields();
    }

    private static FileFormat format(String name, String... options) {
        return FormatFixture.format(name, new Warnings(), options);
    }

    private static List<FieldId> number(DataType type, AtomicInteger last) {
        return Layout.childTypes(type).stream()
                .map(child -> new FieldId(last.incrementAndGet(), number(child, last)))
                .toList();
    }

    private static List<Batch> batches(RandomData data, List<Field> columns, int count, int rows) {
        List<Batch> batches = new ArrayList<>();
        while (batches.size() < count) {
            batches.add(data.batch(columns, rows));
        }
        return batches;
    }

    @ParameterizedTest
    @CsvSource({"parquet, false", "parquet, true", "orc, false"})
    void metricsAreThoseOfTheRows(String name, String legacy) throws IOException {
        FileFormat format = format(name, "spark.sql.parquet.writeLegacyFormat", legacy);
        for (int seed = 0; seed < 10; seed++) {
            RandomData data = new RandomData(seed);
            List<Field> columns = data.fields(10, 3);
            DataType row = new DataType.StructType(columns);
            List<FieldId> ids = number(row, new AtomicInteger());
            MeasuringEncoder encoder = format.newMeasuringEncoder(columns, ids, seed % 2 == 0 ? WHOLE : 2000)
                    .orElseThrow();
            // One encoder writes all three files, and the last has no rows.
            for (int count : new int[] {4, 1, 0}) {
                List<Batch> batches = batches(data, columns, count, count == 1 ? 1 : 300);
                MemoryFile file = new MemoryFile("random", write(encoder, batches));
                List<List<Object>> rows = batches.stream()
                        .flatMap(batch -> FormatFixture.rows(batch).stream())
                        .toList();
                assertThat(read(format, file, WHOLE, columns).equals(rows))
                        .as("seed %d", seed)
                        .isTrue();
                Map<Integer, Leaf> leaves = new HashMap<>();
                gather(row, new FieldId(0, ids), new ArrayList<>(rows), name.equals("parquet"), leaves);
                FileMetrics metrics = encoder.metrics();
                assertThat(metrics.rows()).isEqualTo(rows.size());
                assertThat(metrics.columns().keySet()).isEqualTo(leaves.keySet());
                leaves.forEach((id, leaf) -> leaf.check(metrics.columns().get(id), name));
                assertThat(metrics.columns().values().stream()
                                .mapToLong(FileMetrics.Column::bytes)
                                .sum())
                        .isBetween((long) count, file.length());
            }
        }
    }

    private record Leaf(DataType type, List<Object> values) {
        @SuppressWarnings("unchecked")
        void check(FileMetrics.Column column, String format) {
            List<Object> numbers = values.stream()
                    .filter(value ->
                            value != null && !(value instanceof Number number && Double.isNaN(number.doubleValue())))
                    .toList();
            long nulls = values.stream().filter(Objects::isNull).count();
            assertThat(List.of(column.values(), column.nulls(), column.nans()))
                    .as("%s", type)
                    .containsExactly((long) values.size(), nulls, values.size() - nulls - numbers.size());
            boolean unordered = format.equals("orc")
                    && type.equals(DataType.TIMESTAMP)
                    && !ZoneId.systemDefault().getRules().isFixedOffset();
            if (numbers.isEmpty() || unordered) {
                assertThat(Arrays.asList(column.lower(), column.upper())).containsOnlyNulls();
                return;
            }
            Comparator<Object> order = (a, b) -> ((Comparable<Object>) a).compareTo(b);
            Object least = Collections.min(numbers, order);
            Object greatest = Collections.max(numbers, order);
            assertThat(order.compare(column.lower(), least))
                    .as("%s: %s, %s", type, column.lower(), least)
                    .isNotPositive();
            assertThat(order.compare(column.upper(), greatest))
                    .as("%s: %s, %s", type, column.upper(), greatest)
                    .isNotNegative();
            if (numbers.stream().noneMatch(value -> value instanceof String text && text.getBytes(UTF_8).length > 64)) {
                assertThat(List.of(column.lower(), column.upper()))
                        .as("%s", type)
                        .containsExactly(least, greatest);
            }
        }
    }

    /** Takes boxed values apart into their leaves. */
    private static void gather(
            DataType type, FieldId field, List<Object> values, boolean emptyIsNull, Map<Integer, Leaf> leaves) {
        List<DataType> types = Layout.childTypes(type);
        if (types.isEmpty()) {
            leaves.put(field.id(), new Leaf(type, values));
        }
        for (int i = 0; i < types.size(); i++) {
            List<Object> parts = new ArrayList<>();
            for (Object value : values) {
                if (type instanceof DataType.StructType) {
                    parts.add(value == null ? null : ((List<?>) value).get(i));
                    continue;
                }
                Collection<?> items = value instanceof Map<?, ?> map
                        ? (i == 0 ? map.keySet() : map.values())
                        : value == null ? List.of() : (List<?>) value;
                parts.addAll(items.isEmpty() && emptyIsNull ? Collections.singletonList(null) : items);
            }
            gather(types.get(i), field.children().get(i), parts, emptyIsNull, leaves);
        }
    }

    @Test
    void duckDbFindsTheSameIdsAndMetricsInParquet(@TempDir Path directory) throws IOException, SQLException {
        MeasuringEncoder encoder =
                format("parquet").newMeasuringEncoder(NESTED, NESTED_IDS, 1).orElseThrow();
        Path file = Files.write(
                directory.resolve("ids.parquet"), write(encoder, batches(new RandomData(3), NESTED, 3, 500)));
        FileMetrics metrics = encoder.metrics();
        Properties settings = new Properties();
        settings.setProperty("autoinstall_known_extensions", "false");
        settings.setProperty("autoload_known_extensions", "false");
        try (Connection duck = DriverManager.getConnection("jdbc:duckdb:", settings)) {
            assertThat(texts(duck, "SELECT concat_ws(' ', name, field_id) FROM parquet_schema('%s')", file))
                    .containsExactly(
                            "spark_schema",
                            "id 7",
                            "tags 2",
                            "list",
                            "element 30",
                            "m 5",
                            "key_value",
                            "key 40",
                            "value 41",
                            "x 9");
            assertThat(texts(
                            duck,
                            "SELECT concat_ws(' ', sum(total_compressed_size), sum(num_values), sum(stats_null_count)) FROM parquet_metadata('%s') GROUP BY column_id ORDER BY column_id",
                            file))
                    .containsExactlyElementsOf(List.of(7, 30, 40, 9).stream()
                            .map(metrics.columns()::get)
                            .map(column -> column.bytes() + " " + column.values() + " " + column.nulls())
                            .toList());
            assertThat(texts(
                            duck,
                            "SELECT coalesce(dictionary_page_offset, data_page_offset) FROM parquet_metadata('%s') WHERE column_id = 0 ORDER BY row_group_id",
                            file))
                    .hasSize(3)
                    .hasToString(metrics.splitOffsets().toString());
            assertThat(texts(duck, "SELECT concat_ws(' ', count(*), min(id), max(id)) FROM '%s'", file))
                    .containsExactly(
                            metrics.rows() + " " + metrics.columns().get(7).lower() + " "
                                    + metrics.columns().get(7).upper());
        }
    }

    private static List<String> texts(Connection duck, String query, Path file) throws SQLException {
        List<String> texts = new ArrayList<>();
        try (Statement statement = duck.createStatement();
                ResultSet rows = statement.executeQuery(query.formatted(file))) {
            while (rows.next()) {
                texts.add(rows.getString(1));
            }
        }
        return texts;
    }

    @Test
    @SuppressWarnings("deprecation")
    void orcsOwnReaderFindsTheSameIdsAndStripes() throws IOException {
        MeasuringEncoder encoder =
                format("orc").newMeasuringEncoder(NESTED, NESTED_IDS, 1000).orElseThrow();
        OrcTail tail = ReaderImpl.extractFileTail(
                ByteBuffer.wrap(write(encoder, batches(new RandomData(3), NESTED, 3, 2000))));
        TypeDescription schema = tail.getSchema();
        List<String> ids = new ArrayList<>();
        for (int column = 1; column <= schema.getMaximumId(); column++) {
            ids.add(schema.findSubtype(column).getAttributeValue("iceberg.id"));
        }
        assertThat(ids).containsExactly("7", "2", "30", "5", "40", "41", "9");
        assertThat(tail.getStripes())
                .hasSizeGreaterThan(1)
                .map(StripeInformation::getOffset)
                .isEqualTo(encoder.metrics().splitOffsets());
    }

    private static FileMetrics.Column measure(FileFormat format, DataType type, Object... values) throws IOException {
        MeasuringEncoder encoder = format.newMeasuringEncoder(
                        List.of(new Field("c", type)), List.of(new FieldId(1)), WHOLE)
                .orElseThrow();
        write(encoder, List.of(new Batch(List.of(Vector.of(type, Arrays.asList(values))), values.length)));
        return encoder.metrics().columns().get(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"parquet", "orc"})
    void boundsHoldAtTheEdges(String name) throws IOException {
        FileFormat format = format(name);
        assertThat(measure(format, DataType.FLOAT, Float.NaN, 0f, null, -0f))
                .extracting("nans", "lower", "upper")
                .containsExactly(1L, -0f, 0f);
        assertThat(measure(format, DataType.DOUBLE, Double.NaN))
                .extracting("nans", "lower", "upper")
                .containsExactly(1L, null, null);
        String text = "é".repeat(2000);
        FileMetrics.Column cut = measure(format, DataType.STRING, text);
        assertThat(text).isStrictlyBetween((String) cut.lower(), (String) cut.upper());
        LocalDate old = LocalDate.of(1000, 1, 1);
        assertThat(measure(format, DataType.DATE, old).lower()).isEqualTo(old);
        FileFormat julian = format(
                name, "orc.proleptic.gregorian", "false", "spark.sql.parquet.datetimeRebaseModeInWrite", "LEGACY");
        assertThat(measure(julian, DataType.DATE, old).lower()).isNull();
    }

    @Test
    void parquetBoundsATimestampAsItIsStored() throws IOException {
        String key = "spark.sql.parquet.outputTimestampType";
        Instant time = Instant.parse("2024-01-31T10:00:00.123456Z");
        assertThat(measure(format("parquet", key, "TIMESTAMP_MILLIS"), DataType.TIMESTAMP, time)
                        .lower())
                .hasToString("2024-01-31T10:00:00.123Z");
        assertThat(measure(format("parquet", key, "INT96"), DataType.TIMESTAMP, time)
                        .lower())
                .isNull();
    }

    @Test
    void refusesIdsThatDoNotFitTheColumns() {
        List<FieldId> flat = List.of(new FieldId(1), new FieldId(2), new FieldId(3));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> format("parquet").newMeasuringEncoder(NESTED, flat, WHOLE))
                .withMessageContaining("array<string>");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> format("orc")
                        .newMeasuringEncoder(columns("a INT, b INT"), List.of(new FieldId(1), new FieldId(1)), WHOLE))
                .withMessageContaining("twice");
        assertThat(format("csv").newMeasuringEncoder(columns("a INT"), List.of(new FieldId(1)), WHOLE))
                .isEmpty();
    }
}
