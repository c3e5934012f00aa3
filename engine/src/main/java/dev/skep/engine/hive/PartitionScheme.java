package dev.skep.engine.hive;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skep.connector.DataType;
import dev.skep.connector.Field;
import dev.skep.engine.catalog.PartitionSpellings;
import dev.skep.engine.catalog.PathEscaping;
import dev.skep.engine.catalog.TableDefinition;
import dev.skep.engine.error.Condition;
import dev.skep.engine.function.Casts;
import dev.skep.engine.function.Coercion;
import dev.skep.engine.function.EvalMode;
import dev.skep.engine.vector.Batch;
import dev.skep.engine.vector.ConstantVector;
import dev.skep.engine.vector.Vector;
import dev.skep.engine.vector.VectorBuilder;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Turns a table's partition values into names, such as {@code day=2024-03-01/shop=a%2Fb}, and back. */
public final class PartitionScheme {
    public static final String NULL_VALUE = "__HIVE_DEFAULT_PARTITION__";

    /** The limit of every common file system. */
    private static final int MAX_DIRECTORY_BYTES = 255;

    private static final int SHOWN_CHARACTERS = 40;

    private final List<Field> columns;
    private final ZoneId zone;

    public PartitionScheme(List<Field> columns, ZoneId zone) {
        this.columns = columns;
        this.zone = zone;
    }

    public static PartitionScheme of(TableDefinition table, ZoneId zone) {
        // Hive knows its columns only in lower case; Spark's own tables keep the case in their directories.
        return new PartitionScheme(
                table.partitionFields().stream()
                        .map(column -> new Field(
                                table.storedAs() ? column.name().toLowerCase(Locale.ROOT) : column.name(),
                                Coercion.unbounded(column.type())))
                        .toList(),
                zone);
    }

    public List<Field> columns() {
        return columns;
    }

    /** The same columns, as if they were all STRING. */
    public PartitionScheme asText() {
        return new PartitionScheme(
                columns.stream()
                        .map(column -> new Field(column.name(), DataType.STRING))
                        .toList(),
                zone);
    }

    /** Whether each of these texts, by the name of its column, is exactly a value of that. */
    public boolean fits(Map<String, @Nullable Object> texts) {
        return texts.entrySet().stream()
                .allMatch(text -> text.getValue() == null
                        || !PartitionSpellings.exactly(
                                        ConstantVector.of(DataType.STRING, text.getValue(), 1),
                                        columns.get(Field.indexOf(columns, text.getKey()))
                                                .type(),
                                        zone)
                                .isNull(0));
    }

    /** The name for each row of a batch of the partition columns. Refuses values that no directory can stand for. */
    public List<String> names(Batch values) {
        String[] names = new String[values.size()];
        Arrays.fill(names, "");
        for (int i = 0; i < columns.size(); i++) {
            Vector texts = checkedTexts(columns.get(i), values.column(i));
            for (int row = 0; row < names.length; row++) {
                names[row] += (i == 0 ? "" : "/") + checkedSegment(columns.get(i), (String) texts.getObject(row));
            }
        }
        return List.of(names);
    }

    /** The name of the partition with these values, or empty if they leave a column open. Keys ignore case. */
    public Optional<String> name(Map<String, @Nullable Object> spec) {
        return spec.size() < columns.size() ? Optional.empty() : Optional.of(String.join("/", segments(spec)));
    }

    /** Tests whether a partition has these values, whatever it has in the other columns. */
    public Predicate<String> matcher(Map<String, @Nullable Object> spec) {
        List<String> wanted =
                segments(spec).stream().map(segment -> "/" + segment + "/").toList();
        return name -> wanted.stream().allMatch(("/" + name + "/")::contains);
    }

    /** The text of each column in a partition's name. */
    public static Map<String, String> texts(String name) {
        Map<String, String> texts = new LinkedHashMap<>();
        for (String segment : name.split("/", -1)) {
            int equals = segment.indexOf('=');
            texts.put(
                    PathEscaping.unescape(segment.substring(0, equals)),
                    PathEscaping.unescape(segment.substring(equals + 1)));
        }
        return texts;
    }

    /** The values of the named partitions. Throws for text that is no value of its column's type. */
    public Batch values(List<String> names) {
        Batch values = valuesOrNulls(names);
        requireFit(names, values, IntStream.range(0, columns.size()).boxed().toList());
        return values;
    }

    /** As {@link #values}, for some of the columns. */
    public Batch values(List<String> names, List<Integer> positions) {
        Batch values = valuesOrNulls(names);
        requireFit(names, values, positions);
        return values.select(positions);
    }

    private void requireFit(List<String> names, Batch values, List<Integer> positions) {
        for (int i : positions) {
            for (int row = 0; row < names.size(); row++) {
                String text = values.column(i).isNull(row) ? textOf(names.get(row), i) : null;
                if (text != null && !text.isEmpty()) {
                    throw Condition.CAST_INVALID_INPUT.error("The partition " + names.get(row) + " has '" + text
                            + "' in its column `" + columns.get(i).name() + "`, and that is no "
                            + columns.get(i).type()
                            + ". Rename or drop the partition, or declare the column as STRING.");
                }
            }
        }
    }

    private static @Nullable String textOf(String name, int column) {
        String segment = name.split("/", -1)[column];
        String text = segment.substring(segment.indexOf('=') + 1);
        return text.equals(NULL_VALUE) ? null : PathEscaping.unescape(text);
    }

    /** With NULL for text that is no value of its column's type, or that a cast would round or cut. */
    Batch valuesOrNulls(List<String> names) {
        List<VectorBuilder> texts = columns.stream()
                .map(column -> VectorBuilder.of(DataType.STRING))
                .toList();
        for (String name : names) {
            for (int i = 0, start = 0; i < columns.size(); i++) {
                int end = i + 1 == columns.size() ? name.length() : name.indexOf('/', start);
                String text = name.substring(name.indexOf('=', start) + 1, end);
                texts.get(i).appendObject(text.equals(NULL_VALUE) ? null : PathEscaping.unescape(text));
                start = end + 1;
            }
        }
        List<Vector> values = new ArrayList<>();
        for (int i = 0; i < columns.size(); i++) {
            values.add(PartitionSpellings.exactly(
                    texts.get(i).build(), columns.get(i).type(), zone));
        }
        return new Batch(values, names.size());
    }

    /** The text of each value. Throws if one would read back as another. */
    private Vector checkedTexts(Field column, Vector values) {
        Vector texts = cast(values, DataType.STRING, EvalMode.ANSI);
        DataType.Kind kind = column.type().kind();
        Vector readBack = kind == DataType.Kind.TIMESTAMP ? cast(texts, column.type(), EvalMode.TRY) : values;
        for (int row = 0; row < values.size(); row++) {
            if (values.isNull(row)) {
                continue;
            }
            if (kind == DataType.Kind.TIMESTAMP && !Objects.equals(values.getObject(row), readBack.getObject(row))) {
                throw Condition.INVALID_PARTITION_VALUE.error(
                        "The partition column `" + column.name() + "` cannot hold "
                                + values.getObject(row) + ", which in " + zone + " is " + texts.getObject(row)
                                + " for the second time that night, and would share the first one's directory."
                                + " SET TIME ZONE 'UTC', or partition by a TIMESTAMP_NTZ.");
            }
            if (values.getObject(row) instanceof byte[] bytes
                    && !Arrays.equals(bytes, new String(bytes, UTF_8).getBytes(UTF_8))) {
                throw Condition.INVALID_PARTITION_VALUE.error(
                        "The partition column `" + column.name()
                                + "` cannot hold bytes that are not UTF-8, as a directory's name is. Partition by their hex().");
            }
        }
        return texts;
    }

    /** A column's part of a name. It always holds {@code =} and never a slash, so it cannot leave its directory. */
    String segment(Field column, @Nullable Object value) {
        return segmentOfText(column, text(column, value));
    }

    private List<String> segments(Map<String, @Nullable Object> spec) {
        List<String> segments = new ArrayList<>();
        for (Field column : columns) {
            spec.forEach((name, value) -> {
                if (name.equalsIgnoreCase(column.name())) {
                    Vector text = checkedTexts(column, ConstantVector.of(column.type(), value, 1));
                    segments.add(checkedSegment(column, (String) text.getObject(0)));
                }
            });
        }
        return segments;
    }

    private @Nullable String text(Field column, @Nullable Object value) {
        return (String) cast(ConstantVector.of(column.type(), value, 1), DataType.STRING, EvalMode.ANSI)
                .getObject(0);
    }

    private static String segmentOfText(Field column, @Nullable String text) {
        return PathEscaping.escape(column.name()) + "="
                + (text == null || text.isEmpty() ? NULL_VALUE : PathEscaping.escape(text));
    }

    private static String checkedSegment(Field column, @Nullable String text) {
        String segment = segmentOfText(column, text);
        if (NULL_VALUE.equals(text)) {
            throw Condition.INVALID_PARTITION_VALUE.error("The partition column `" + column.name()
                    + "` cannot hold the value '" + text + "', which stands for NULL in directory names.");
        }
        if (segment.getBytes(UTF_8).length > MAX_DIRECTORY_BYTES) {
            throw Condition.INVALID_PARTITION_VALUE.error("The value '" + StringUtils.abbreviate(text, SHOWN_CHARACTERS)
                    + "' of the partition column `" + column.name() + "` makes a directory name of more than "
                    + MAX_DIRECTORY_BYTES + " bytes.");
        }
        return segment;
    }

    private Vector cast(Vector values, DataType type, EvalMode mode) {
        return Casts.kernel(values.type(), type, mode, zone, null).apply(List.of(values), values.size());
    }
}
