package dev.skep.engine.analysis;

import dev.skep.engine.error.Condition;
import dev.skep.engine.expression.Expression;
import dev.skep.engine.expression.Expression.ColumnRef;
import dev.skep.engine.expression.Expressions;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.sql.Name;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Gathers the keys and aggregates of one SELECT, and restates its expressions over their results. */
final class Aggregation {
    private final Analysis analysis;
    private final Map<Expression, ColumnRef> keys = new LinkedHashMap<>();
    private final Map<Plan.AggregateCall, ColumnRef> calls = new LinkedHashMap<>();
    private final Set<ColumnRef> results = new HashSet<>();

    Aggregation(Analysis analysis) {
        this.analysis = analysis;
    }

    ColumnRef add(Plan.AggregateCall call) {
        ColumnRef result = calls.computeIfAbsent(
                call,
                key -> analysis.newColumn(
                        call.function().name(), call.function().type()));
        results.add(result);
        return result;
    }

    void groupBy(Expression key) {
        keys.computeIfAbsent(
                key, value -> analysis.columnFor(value, value instanceof ColumnRef column ? column.name() : "key"));
    }

    boolean isKey(Expression value) {
        return keys.containsKey(value);
    }

    boolean hasCalls() {
        return !calls.isEmpty();
    }

    boolean occursIn(Expression value) {
        return !Collections.disjoint(results, Expressions.referencedColumns(value));
    }

    /** Replaces keys by their columns, and refuses any other use of the input's columns outside an aggregate. */
    Expression restate(Expression value, Set<ColumnRef> input) {
        Expression restated = replace(value, keys);
        for (ColumnRef column : Expressions.referencedColumns(restated)) {
            if (input.contains(column)) {
                String name = Name.quote(column.name());
                throw keys.isEmpty()
                        ? Condition.MISSING_GROUP_BY.error(
                                "The query aggregates, but uses " + name + " outside any aggregate. Add GROUP BY.")
                        : Condition.MISSING_AGGREGATION.error(name
                                + " is neither in GROUP BY nor in an aggregate. Add it to one, such as any_value.");
            }
        }
        return restated;
    }

    /** Replaces the largest parts that some column already holds. Literals stay, since functions may need them so. */
    static Expression replace(Expression value, Map<Expression, ColumnRef> known) {
        ColumnRef column = Expressions.isConstant(value) ? null : known.get(value);
        if (column != null) {
            return column;
        }
        List<Expression> children = new ArrayList<>();
        for (Expression child : value.children()) {
            children.add(replace(child, known));
        }
        return value.withChildren(children);
    }

    Plan over(Plan input) {
        List<ColumnRef> output = new ArrayList<>(keys.values());
        output.addAll(calls.values());
        return new Plan.Aggregate(input, List.copyOf(keys.keySet()), List.copyOf(calls.keySet()), output);
    }
}
