package dev.skep.engine.analysis;

import dev.skep.engine.error.Condition;
import dev.skep.engine.error.Suggestions;
import dev.skep.engine.expression.Expression;
import dev.skep.engine.expression.Expression.ColumnRef;
import dev.skep.engine.expression.Expressions;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.sql.Expr;
import dev.skep.engine.sql.Name;
import dev.skep.engine.sql.Query;
import dev.skep.engine.sql.SortItem;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Analyses one SELECT with the clauses that arrange its rows. Those may use columns and aggregates that the select
 * list leaves out, so all clauses are resolved first, and {@link #plan} then stacks the nodes.
 */
final class SelectBlock {
    static final int MAX_TASKS = 100_000;

    /** Which wins when a name is both a column of the input and an alias in the select list. */
    private enum Precedence {
        INPUT,
        GROUPING_KEY,
        ALIAS
    }

    private final Analysis analysis;
    private final Scope scope;
    private final SelectList list = new SelectList();
    private final Aggregation aggregation;

    /** Each takes the plan so far, and a way to restate expressions over it. */
    private final List<BiFunction<Plan, UnaryOperator<Expression>, Plan>> laterSteps = new ArrayList<>();

    private Plan input;
    private @Nullable Expression having;
    private boolean aggregates;
    private boolean distinct;

    SelectBlock(Analysis analysis, ScopedPlan source) {
        this.analysis = analysis;
        scope = source.scope();
        input = source.plan();
        aggregation = new Aggregation(analysis);
    }

    SelectBlock selectAll() {
        input.output().forEach(column -> add(column, column.name()));
        return this;
    }

    SelectBlock select(Query.Select select, Assignments assignments) {
        if (select.qualify() != null) {
            throw Analysis.unsupported("QUALIFY");
        }
        if (select.where() != null) {
            Clause where = new Clause.Plain(scope, Condition.INVALID_WHERE_CONDITION, "WHERE; use HAVING");
            input = new Plan.Where(
                    input,
                    analysis.binder()
                            .condition(new ExpressionResolver(analysis, where).resolve(select.where()), "WHERE"));
        }
        for (Expr item : select.items()) {
            addItem(item, assignments);
        }
        groupBy(select.groupBy());
        aggregates = !select.groupBy().isEmpty() || select.having() != null || aggregation.hasCalls();
        distinct = select.distinct();
        if (select.having() != null) {
            having = analysis.binder()
                    .condition(resolver(Precedence.GROUPING_KEY).resolve(select.having()), "HAVING");
        }
        // The first hint is the outermost, as in Spark.
        for (int i = select.hints().size() - 1; i >= 0; i--) {
            hint(select.hints().get(i));
        }
        return this;
    }

    private void addItem(Expr item, Assignments assignments) {
        ExpressionResolver resolver = resolver(Precedence.INPUT);
        if (item instanceof Expr.Star star) {
            if (input.output().isEmpty() && star.qualifier() == null) {
                throw Condition.INVALID_USAGE_OF_STAR_OR_REGEX.error("SELECT * needs a FROM clause with columns.");
            }
            resolver.expand(star).forEach(column -> add(column.value(), column.name()));
        } else if (assignments.decides(list.items().size(), item, scope)) {
            add(
                    assignments.assign(list.items().size(), item, resolver),
                    "col" + (list.items().size() + 1));
        } else {
            add(resolver.resolve(item), new ColumnNames(analysis, scope).of(item));
        }
    }

    private void add(Expression value, String name) {
        list.add(value, analysis.columnFor(value, name));
    }

    private void groupBy(List<Expr> keys) {
        if (keys.size() == 1 && meansAll(keys.get(0))) {
            list.items().stream()
                    .map(SelectList.Item::value)
                    .filter(value -> !aggregation.occursIn(value))
                    .forEach(this::addKey);
            return;
        }
        for (Expr key : keys) {
            SelectList.Item item = list.atOrdinal(key, Condition.GROUP_BY_POS_OUT_OF_RANGE);
            Expression value =
                    item != null ? item.value() : new ExpressionResolver(analysis, new KeyClause()).resolve(key);
            if (aggregation.occursIn(value)) {
                throw (item != null ? Condition.GROUP_BY_POS_AGGREGATE : Condition.GROUP_BY_AGGREGATE)
                        .error("GROUP BY cannot hold an aggregate.");
            }
            addKey(value);
        }
    }

    private void addKey(Expression key) {
        if (!Collections.disjoint(Expressions.referencedColumns(key), list.columns())) {
            throw Analysis.unsupported("GROUP BY of an item that uses a lateral alias");
        }
        aggregation.groupBy(key);
    }

    private boolean meansAll(Expr expr) {
        return expr instanceof Expr.Reference reference
                && reference.name().is("all")
                && scope.find(reference.name()) == null
                && list.find(reference.name()) == null;
    }

    private void hint(Query.Hint hint) {
        String name = hint.name().toUpperCase(Locale.ROOT);
        if (!Set.of("REPARTITION", "REPARTITION_BY_RANGE", "REBALANCE", "COALESCE")
                .contains(name)) {
            return;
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
        repartition(columns, tasks == null ? 0 : tasks, coalesce);
    }

    private void repartition(List<Expr> columns, int tasks, boolean onlyFewer) {
        List<Expression> keys = resolver(Precedence.ALIAS).resolveAll(columns);
        laterSteps.add((plan, restate) ->
                new Plan.Repartition(plan, keys.stream().map(restate).toList(), tasks, onlyFewer));
    }

    SelectBlock arrange(Query.Organized clauses) {
        if (!clauses.distributeBy().isEmpty()) {
            repartition(clauses.distributeBy(), 0, false);
        }
        sort(clauses.sortBy(), false);
        sort(clauses.orderBy(), true);
        if (!aggregates && aggregation.hasCalls()) {
            throw Condition.UNSUPPORTED_EXPR_FOR_OPERATOR.error(
                    "A query that does not aggregate cannot be arranged by an aggregate.");
        }
        return this;
    }

    private void sort(List<SortItem> items, boolean global) {
        List<Plan.SortKey> keys = new ArrayList<>();
        for (SortItem item : items) {
            SelectList.Item chosen = list.atOrdinal(item.value(), Condition.ORDER_BY_POS_OUT_OF_RANGE);
            List<? extends Expression> values = items.size() == 1 && meansAll(item.value())
                    ? list.columns()
                    : List.of(
                            chosen != null
                                    ? chosen.column()
                                    : resolver(Precedence.ALIAS).resolve(item.value()));
            for (Expression value : values) {
                analysis.binder().requireOrdering(value.type(), "A sort");
                keys.add(new Plan.SortKey(value, item.descending(), item.nullsFirst()));
            }
        }
        if (!keys.isEmpty()) {
            laterSteps.add((plan, restate) -> new Plan.Sort(
                    plan,
                    keys.stream()
                            .map(key -> new Plan.SortKey(
                                    restate.apply(key.expression()), key.descending(), key.nullsFirst()))
                            .toList(),
                    global));
        }
    }

    Plan plan() {
        Set<ColumnRef> inputColumns = new HashSet<>(input.output());
        UnaryOperator<Expression> grouped = value -> aggregates ? aggregation.restate(value, inputColumns) : value;
        Plan plan = list.appendTo(aggregates ? aggregation.over(input) : input, grouped);
        if (having != null) {
            plan = new Plan.Where(plan, grouped.apply(having));
        }
        List<ColumnRef> output = list.columns();
        if (distinct) {
            plan = SetOperations.distinct(plan, output);
        }
        Map<Expression, ColumnRef> selected = new HashMap<>();
        for (SelectList.Item item : laterSteps.isEmpty() ? List.<SelectList.Item>of() : list.items()) {
            if (Expressions.isDeterministic(item.value())) {
                selected.putIfAbsent(grouped.apply(item.value()), item.column());
            }
        }
        for (BiFunction<Plan, UnaryOperator<Expression>, Plan> step : laterSteps) {
            plan = step.apply(plan, value -> checkVisible(Aggregation.replace(grouped.apply(value), selected), output));
        }
        return new Plan.Project(plan, List.copyOf(output), output);
    }

    private Expression checkVisible(Expression value, List<ColumnRef> output) {
        for (ColumnRef column : Expressions.referencedColumns(value)) {
            if (distinct && !output.contains(column)) {
                throw Condition.UNRESOLVED_COLUMN.subclassError(
                        "WITH_SUGGESTION",
                        "SELECT DISTINCT leaves out " + Name.quote(column.name()) + ", so it cannot arrange the rows."
                                + Suggestions.didYouMean(
                                        column.name(),
                                        output.stream().map(ColumnRef::name).toList()));
            }
        }
        return value;
    }

    private ExpressionResolver resolver(Precedence precedence) {
        return new ExpressionResolver(analysis, new ListClause(precedence));
    }

    /** The select list itself, or a clause that follows it. */
    private class ListClause implements Clause {
        private final Precedence precedence;

        ListClause(Precedence precedence) {
            this.precedence = precedence;
        }

        @Override
        public Scope scope() {
            return scope;
        }

        @Override
        public @Nullable Expression alias(Name name, Scope.@Nullable Match match) {
            if (match != null && inputWins(name, match)) {
                return null;
            }
            SelectList.Item item = list.find(name);
            return item == null ? null : standIn(item);
        }

        private boolean inputWins(Name name, Scope.Match match) {
            boolean qualified = name.parts().size() > match.fields().size() + 1;
            return qualified
                    || precedence == Precedence.INPUT
                    || (precedence == Precedence.GROUPING_KEY && aggregation.isKey(match.column()));
        }

        /** A plain column stands for itself, so that an expression over it still matches one in GROUP BY. */
        Expression standIn(SelectList.Item item) {
            return item.value() instanceof ColumnRef ? item.value() : item.column();
        }

        @Override
        public Expression aggregate(Plan.AggregateCall call) {
            return aggregation.add(call);
        }
    }

    /** GROUP BY, which is computed before the select list, and so takes an alias as its value. */
    private final class KeyClause extends ListClause {
        KeyClause() {
            super(Precedence.INPUT);
        }

        @Override
        Expression standIn(SelectList.Item item) {
            return item.value();
        }
    }
}
