package dev.skep.engine.analysis;

import dev.skep.engine.error.Condition;
import dev.skep.engine.expression.Expression;
import dev.skep.engine.expression.Expression.ColumnRef;
import dev.skep.engine.expression.Expressions;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.sql.Expr;
import dev.skep.engine.sql.Name;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The resolved items of a SELECT. One item's value may refer to the column of an earlier one, by a lateral alias. */
final class SelectList {
    record Item(Expression value, ColumnRef column) {}

    /** Each step of a chain of lateral aliases is a node of the plan. */
    private static final int MAX_LAYERS = 200;

    private final List<Item> items = new ArrayList<>();
    private final Map<String, List<Item>> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    void add(Expression value, ColumnRef column) {
        Item item = new Item(value, column);
        items.add(item);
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
        List<Item> found = byName.getOrDefault(name.parts().get(0), List.of());
        if (found.stream().anyMatch(item -> !item.value().equals(found.get(0).value()))) {
            throw Scope.ambiguous(name);
        }
        return found.isEmpty() ? null : found.get(0);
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

    /** Adds the items' columns to the input's, in as many projections as lateral aliases need. */
    Plan appendTo(Plan input, UnaryOperator<Expression> restate) {
        List<Item> waiting = items.stream()
                .map(item -> new Item(restate.apply(item.value()), item.column()))
                .toList();
        Plan plan = input;
        for (int layer = 0; !waiting.isEmpty(); layer++) {
            if (layer == MAX_LAYERS) {
                throw Condition.STATEMENT_TOO_COMPLEX.error(
                        "A chain of lateral aliases is longer than " + MAX_LAYERS + ".");
            }
            Set<ColumnRef> available = new HashSet<>(plan.output());
            List<Expression> values = new ArrayList<>(plan.output());
            List<ColumnRef> output = new ArrayList<>(plan.output());
            List<Item> later = new ArrayList<>();
            for (Item item : waiting) {
                if (available.containsAll(Expressions.referencedColumns(item.value()))) {
                    values.add(item.value());
                    output.add(item.column());
                } else {
                    later.add(item);
                }
            }
            plan = new Plan.Project(plan, values, output);
            waiting = later;
        }
        return plan;
    }
}
