package dev.skep.engine.analysis.query;

import dev.skep.engine.analysis.context.Scope;
import dev.skep.engine.error.Condition;
import dev.skep.engine.expression.Expression;
import dev.skep.engine.expression.Expression.ColumnRef;
import dev.skep.engine.sql.Expr;
import dev.skep.engine.sql.Name;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The resolved items of a SELECT. One item's value may refer to the column of an earlier one, by a lateral alias. */
final class SelectList {
    record Item(Expression value, ColumnRef column) {}

    private final List<Item> items = new ArrayList<>();
    private final Map<String, List<Item>> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    private final Set<ColumnRef> columns = new HashSet<>();

    boolean holds(ColumnRef column) {
        return columns.contains(column);
    }

    void add(Expression value, ColumnRef column) {
        Item item = new Item(value, column);
        items.add(item);
        columns.add(column);
        byName.computeIfAbsent(column.name(), name -> new ArrayList<>()).add(item);
    }

    List<Item> items() {
        return items;
    }

    List<ColumnRef> columns() {
        return items.stream().map(Item::column).toList();
    }

    /** The item that a name's first part means. Several may have the name if they all have the same value. */
    @Nullable
    Item find(Name name) {
        if (isAmbiguous(name)) {
            throw Scope.ambiguous(name);
        }
        List<Item> found = byName.get(name.parts().get(0));
        return found == null ? null : found.get(0);
    }

    boolean isAmbiguous(Name name) {
        List<Item> found = byName.getOrDefault(name.parts().get(0), List.of());
        return found.stream().anyMatch(item -> !item.value().equals(found.get(0).value()));
    }

    /** The item that an integer stands for in GROUP BY or ORDER BY; null if the expression is not one. */
    @Nullable
    Item atOrdinal(Expr expr, Condition outOfRange) {
        if (!(expr instanceof Expr.Constant constant && constant.value() instanceof Integer ordinal)) {
            return null;
        }
        if (ordinal < 1 || ordinal > items.size()) {
            throw outOfRange.error(
                    "Position " + ordinal + " is not in the select list, which has " + items.size() + " items.");
        }
        return items.get(ordinal - 1);
    }

    /** The columns as later clauses name them: one of the input keeps its qualifier, and is not ambiguous if selected twice. */
    Scope scope(Scope input) {
        Map<Expression, Scope.Column> sources = new HashMap<>();
        input.columns().forEach(column -> sources.put(column.ref(), column));
        Map<Scope.Column, Scope.Column> firsts = new HashMap<>();
        List<Scope.Column> named = new ArrayList<>();
        for (Item item : items) {
            Scope.Column source = sources.get(item.value());
            named.add(
                    source != null && source.ref().name().equals(item.column().name())
                            ? firsts.computeIfAbsent(
                                    source, key -> new Scope.Column(source.qualifier(), item.column(), false))
                            : new Scope.Column(List.of(), item.column(), false));
        }
        return new Scope(named);
    }
}
