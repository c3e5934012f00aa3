package dev.skep.engine.optimizer;

import dev.skep.connector.DataType;
import dev.skep.engine.expression.Expression.ColumnRef;
import dev.skep.engine.plan.Plan;
import java.util.List;

/** Makes columns whose ids a plan does not have yet. */
final class ColumnIds {
    private int last;

    ColumnIds(Plan plan) {
        note(plan);
    }

    ColumnRef like(ColumnRef column) {
        return named(column.name(), column.type());
    }

    List<ColumnRef> like(List<ColumnRef> columns) {
        return columns.stream().map(this::like).toList();
    }

    ColumnRef named(String name, DataType type) {
        return new ColumnRef(++last, name, type);
    }

    private void note(Plan plan) {
        plan.output().forEach(column -> last = Math.max(last, column.id()));
        plan.inputs().forEach(this::note);
    }
}
