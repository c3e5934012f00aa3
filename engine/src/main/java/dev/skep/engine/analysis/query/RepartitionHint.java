package dev.skep.engine.analysis.query;

import dev.skep.engine.error.Condition;
import dev.skep.engine.sql.Expr;
import dev.skep.engine.sql.Query;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A hint that sets how rows are shared among tasks, with the meanings that {@link Plan.Repartition} gives. */
record RepartitionHint(List<Expr> columns, int tasks, boolean onlyFewer) {
    static final int MAX_TASKS = 100_000;

    /** Null for any other hint, which is ignored. */
    static @Nullable RepartitionHint of(Query.Hint hint) {

        String name = hint.name().toUpperCase(Locale.ROOT);
        if (!Set.of("REPARTITION", "REPARTITION_BY_RANGE", "REBALANCE", "COALESCE")
                .contains(name)) {
            return null;
        }
        List<Expr> arguments = hint.arguments();
        boolean coalesce = name.equals("COALESCE");
        Integer tasks = !arguments.isEmpty()
                        && arguments.get(0) instanceof Expr.Constant first
                        && first.value() instanceof Integer count
                ? count
                : null;
        List<Expr> columns = arguments.subList(tasks == null ? 0 : 1, arguments.size());
        if ((tasks != null && (tasks < 1 || tasks > MAX_TASKS))
                || (coalesce && (tasks == null || !columns.isEmpty()))
                || !columns.stream().allMatch(column -> column instanceof Expr.Reference)) {
            throw Condition.INVALID_SQL_SYNTAX.error("The hint " + name + " takes a number from 1 to " + MAX_TASKS
                    + (coalesce ? "." : ", columns, or both."));
        }

        return new RepartitionHint(columns, tasks == null ? 0 : tasks, coalesce);
    }
}
