package dev.skep.engine.analysis.context;

import dev.skep.engine.error.Condition;
import dev.skep.engine.error.SkepException;
import dev.skep.engine.error.Suggestions;
import dev.skep.engine.expression.Expression.ColumnRef;
import dev.skep.engine.sql.Name;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The columns that a clause can name. */
public final class Scope {
    public static final Scope EMPTY = new Scope(List.of());

    /** Only a qualified name finds a {@code hidden} column, such as the key that USING drops. */
    public record Column(List<String> qualifier, ColumnRef ref, boolean hidden) {
        public Column hide() {
            return new Column(qualifier, ref, true);
        }

        boolean isIn(List<String> table) {
            int skipped = qualifier.size() - table.size();
            return skipped >= 0
                    && !(hidden && table.isEmpty())
                    && IntStream.range(0, table.size())
                            .allMatch(i -> qualifier.get(skipped + i).equalsIgnoreCase(table.get(i)));
        }
    }

    /** A column, and the fields that a name goes on to take from it. */
    public record Match(ColumnRef column, List<String> fields) {}

    private final List<Column> columns;
    private final Map<String, List<Column>> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    public Scope(List<Column> columns) {
        this.columns = columns;
        for (Column column : columns) {
            byName.computeIfAbsent(column.ref().name(), name -> new ArrayList<>())
                    .add(column);
        }
    }

    public static Scope of(List<String> qualifier, List<ColumnRef> columns) {
        return new Scope(columns.stream()
                .map(column -> new Column(qualifier, column, false))
                .toList());
    }

    /** The longest qualifier that matches wins, so {@code t.a} is a column of t before it is a field of column t. */
    @Nullable
    public Match find(Name name) {
        List<String> parts = name.parts();
        for (int at = parts.size() - 1; at >= 0; at--) {
            List<Column> found = named(parts.subList(0, at), parts.get(at));
            if (found.stream()
                    .anyMatch(column -> !column.ref().equals(found.get(0).ref()))) {
                throw ambiguous(name);
            }
            if (!found.isEmpty()) {
                return new Match(found.get(0).ref(), parts.subList(at + 1, parts.size()));
            }
        }
        return null;
    }

    public List<Column> named(List<String> table, String name) {
        return byName.getOrDefault(name, List.of()).stream()
                .filter(column -> column.isIn(table))
                .toList();
    }

    public Scope and(Scope other) {
        return new Scope(Stream.concat(columns.stream(), other.columns.stream()).toList());
    }

    public List<Column> columns() {
        return columns;
    }

    /** The columns that {@code *} stands for. */
    public List<ColumnRef> visible() {
        return columnsOf(List.of());
    }

    public List<ColumnRef> columnsOf(List<String> table) {
        return columns.stream()
                .filter(column -> column.isIn(table))
                .map(Column::ref)
                .toList();
    }

    public Set<String> names() {
        return byName.keySet();
    }

    public static SkepException ambiguous(Name name) {
        return Condition.AMBIGUOUS_REFERENCE.error(
                name + " at " + name.position() + " could be any of several columns. Qualify it, or rename one.");
    }

    public static SkepException unresolved(Name name, Collection<String> known) {
        return Condition.UNRESOLVED_COLUMN.subclassError(
                known.isEmpty() ? "WITHOUT_SUGGESTION" : "WITH_SUGGESTION",
                "There is no column " + name + " at " + name.position() + "."
                        + Suggestions.didYouMean(name.last(), known));
    }
}
