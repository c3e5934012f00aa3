package dev.skep.engine.catalog;

import dev.skep.connector.DataType;
import dev.skep.connector.Field;
import dev.skep.connector.Filter;
import dev.skep.engine.function.Casts;
import dev.skep.engine.function.Coercion;
import dev.skep.engine.function.EvalMode;
import dev.skep.engine.vector.Vector;
import dev.skep.engine.vector.VectorBuilder;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The names under which a catalog holds each partition. Skep writes a value in one way, but Hive keeps what it was
 * given, so the partition {@code m=1} of an INT column may be there as {@code m=01}, or as both.
 */
public final class PartitionSpellings {
    /** Any but midnight, after a date. */
    private static final Pattern TIME_OF_DAY = Pattern.compile("[ T][0:.]*[1-9]");

    private final Map<String, String> usualNames = new HashMap<>();
    private final Map<String, List<String>> spellings = new HashMap<>();

    /**
     * @param wanted the usual names that will be asked about, or null for all
     * @param partitions the catalog's names; it is asked only if the catalog and the types allow other spellings
     */
    public PartitionSpellings(
            Catalog catalog,
            TableDefinition table,
            @Nullable Collection<String> wanted,
            Function<List<Filter>, List<String>> partitions) {
        List<Field> columns = table.partitionFields();
        if (!catalog.isShared()
                || columns.stream().allMatch(PartitionSpellings::isText)
                || (wanted != null && wanted.isEmpty())) {
            return;
        }
        List<String> names = partitions.apply(wanted == null ? List.of() : filtersFor(wanted, columns));
        List<String[]> segments = segments(names);
        for (int i = 0; i < columns.size(); i++) {
            if (!isText(columns.get(i))) {
                respell(segments, i, columns.get(i).type());
            }
        }
        for (int row = 0; row < names.size(); row++) {
            String usual = String.join("/", segments.get(row));
            usualNames.put(names.get(row), usual);
            spellings.computeIfAbsent(usual, key -> new ArrayList<>()).add(names.get(row));
        }
    }

    /** The name that Skep would give a partition of the catalog. */
    public String usual(String name) {
        return usualNames.getOrDefault(name, name);
    }

    /** Every name that these partitions have in the catalog, and the usual name of each that is not there. */
    public List<String> all(Collection<String> usual) {
        return usual.stream()
                .flatMap(name -> spellings.getOrDefault(name, List.of(name)).stream())
                .toList();
    }

    /** The one that gets the partition's new files. */
    public String preferred(String usual) {
        List<String> known = all(List.of(usual));
        return known.contains(usual) ? usual : known.get(0);
    }

    /** The values that partitions' texts stand for: NULL for one that is no such value, or that a cast would round or cut. */
    public static Vector exactly(Vector texts, DataType type, ZoneId zone) {
        Vector values = cast(texts, type, zone);
        if (type.kind() != DataType.Kind.DECIMAL && type.kind() != DataType.Kind.DATE) {
            return values;
        }
        VectorBuilder exact = VectorBuilder.of(type);
        for (int row = 0; row < texts.size(); row++) {
            Object value = values.getObject(row);
            String text = String.valueOf(texts.getObject(row)).trim();
            boolean isCut = value instanceof BigDecimal number
                    ? number.compareTo(new BigDecimal(text)) != 0
                    : TIME_OF_DAY.matcher(text).find();
            exact.appendObject(isCut ? null : value);
        }
        return exact.build();
    }

    private static boolean isText(Field column) {
        return Coercion.unbounded(column.type()).equals(DataType.STRING);
    }

    private static List<String[]> segments(Collection<String> names) {
        return names.stream().map(name -> name.split("/", -1)).toList();
    }

    /** So that a write to a few partitions does not list all the others. */
    private static List<Filter> filtersFor(Collection<String> names, List<Field> columns) {
        List<String[]> segments = segments(names);
        List<Filter> filters = new ArrayList<>();
        for (int i = 0; i < columns.size(); i++) {
            Vector values =
                    values(segments, i, Coercion.unbounded(columns.get(i).type()));
            List<Object> distinct = IntStream.range(0, values.size())
                    .mapToObj(values::getObject)
                    .distinct()
                    .toList();
            if (distinct.stream().noneMatch(Objects::isNull)) {
                filters.add(new Filter.OneOf(columns.get(i).name(), distinct));
            }
        }
        return filters;
    }

    /** NULL for text that is no value of the type. No zone's clock changes come into it. */
    private static Vector values(List<String[]> segments, int column, DataType type) {
        VectorBuilder texts = VectorBuilder.of(DataType.STRING);
        segments.forEach(name ->
                texts.appendObject(PathEscaping.unescape(name[column].substring(name[column].indexOf('=') + 1))));
        return exactly(texts.build(), type, ZoneOffset.UTC);
    }

    private static void respell(List<String[]> segments, int column, DataType type) {
        Vector usual = cast(values(segments, column, type), DataType.STRING, ZoneOffset.UTC);
        for (int row = 0; row < segments.size(); row++) {
            String segment = segments.get(row)[column];
            if (usual.getObject(row) instanceof String text) {
                segments.get(row)[column] = segment.substring(0, segment.indexOf('=') + 1) + PathEscaping.escape(text);
            }
        }
    }

    private static Vector cast(Vector values, DataType type, ZoneId zone) {
        return Casts.kernel(values.type(), type, EvalMode.TRY, zone, null).apply(List.of(values), values.size());
    }
}
