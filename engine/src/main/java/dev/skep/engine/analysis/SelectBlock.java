package dev.skep.engine.analysis;

import dev.skep.connector.DataType;
import dev.skep.engine.error.Condition;
import dev.skep.engine.error.Suggestions;
import dev.skep.engine.expression.Expression;
import dev.skep.engine.expression.Expression.ColumnRef;
import dev.skep.engine.expression.Expressions;
import dev.skep.engine.function.Coercion;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.plan.Plans;
import dev.skep.engine.sql.Expr;
import dev.skep.engine.sql.Name;
import dev.skep.engine.sql.Query;
import dev.skep.engine.sql.SortItem;
import dev.skep.engine.sql.Window;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Analyses one SELECT with the clauses that arrange its rows. Those may use columns and aggregates that the select
 * list leaves out, so all clauses are resolved first, and {@link #finish} then stacks the nodes.
 */
final class SelectBlock {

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

    private final DerivedColumns derived;
    private final Map<String, Window> windows;

    /** The sorts and repartitionings, each over {@link DerivedColumns#INPUT}. */
    private final List<Plan> laterSteps = new ArrayList<>();

    /** The values of the select list's generators. */
    private final List<Expression> generated = new ArrayList<>();

    private Plan input;
    private @Nullable ColumnRef fileName;
    private @Nullable Expression having;
    private @Nullable Expression qualify;
    private boolean aggregates;
    private boolean distinct;

    SelectBlock(Analysis analysis, QueryAnalyzer queries, ScopedPlan source, Map<String, Window> windows) {
        this.analysis = analysis;
        this.windows = windows;
        scope = source.scope();
        input = source.plan();
        aggregation = new Aggregation(analysis);
        derived = new DerivedColumns(queries, this::inputFileName);
    }

    private ColumnRef inputFileName() {
        if (fileName == null) {
            InputFileName files = new InputFileName(analysis);
            fileName = files.newColumn();
            input = files.provide(input, fileName);
        }
        return fileName;
    }

    SelectBlock selectAll() {
        scope.visible().forEach(column -> add(column, column.name()));
        return this;
    }

    SelectBlock select(Query.Select select, Assignments assignments) {
        for (Expr key : select.groupBy()) {
            // The select list names their results, and would fail first with a misleading error.
            if (key instanceof Expr.Call call
                    && (call.name().is("window") || call.name().is("session_window"))) {
                throw Analysis.unsupported("the function " + call.name());
            }
        }
        if (select.where() != null) {
            Expression where = condition(
                    select.where(), new Clause.Plain(scope, derived, Condition.INVALID_WHERE_CONDITION, "WHERE"));
            input = new Plan.Where(derived.provide(input, List.of(where)), where);
        }
        for (Expr item : select.items()) {
            addItem(item, assignments);
        }
        groupBy(select.groupBy());
        distinct = select.distinct();
        if (select.having() != null) {
            Expression test = ExpressionResolver.ofFilter(
                            analysis, new ListClause(Precedence.GROUPING_KEY, "HAVING", null))
                    .resolve(select.having());
            // Unlike WHERE, HAVING takes whatever casts to BOOLEAN.
            Coercion.checkCast(test.type(), DataType.BOOLEAN, analysis.binder().mode());
            having = analysis.binder().cast(test, DataType.BOOLEAN);
        }
        aggregates = !select.groupBy().isEmpty() || having != null || aggregation.hasCalls();
        if (select.qualify() != null) {
            qualify = condition(
                    select.qualify(),
                    new ListClause(aggregates ? Precedence.GROUPING_KEY : Precedence.INPUT, "QUALIFY", windows));
            if (derived.windowColumns().isEmpty()) {
                throw Condition.INVALID_WHERE_CONDITION.error(
                        "QUALIFY needs a window function, in itself or in the select list.");
            }
            aggregates |= aggregation.hasCalls();
        }
        // The first hint is the outermost, as in Spark.
        for (int i = select.hints().size() - 1; i >= 0; i--) {
            RepartitionHint hint = RepartitionHint.of(select.hints().get(i));
            if (hint != null) {
                repartition(hint.columns(), hint.tasks(), hint.onlyFewer());
            }
        }
        return this;
    }

    private Expression condition(Expr condition, Clause clause) {
        return analysis.binder()
                .condition(ExpressionResolver.ofFilter(analysis, clause).resolve(condition), clause.place());
    }

    private void addItem(Expr item, Assignments assignments) {
        ExpressionResolver resolver = resolver(Precedence.INPUT);
        if (item instanceof Expr.Star star) {
            if (scope.columns().isEmpty() && star.qualifier() == null) {
                throw Condition.INVALID_USAGE_OF_STAR_OR_REGEX.error("SELECT * needs a FROM clause with columns.");
            }
            resolver.expand(star).forEach(column -> add(column.value(), column.name()));
        } else if (item instanceof Expr.StarReplacing star) {
            Scope.Match replaced = scope.find(star.column());
            if (replaced == null) {
                throw Scope.unresolved(star.column(), scope.names());
            }
            Expression value = resolver.resolve(star.value());
            scope.visible().forEach(column -> add(column.equals(replaced.column()) ? value : column, column.name()));
        } else if ((item instanceof Expr.Alias alias ? alias.value() : item) instanceof Expr.Call call
                && Generator.isNamed(call.name())
                && call.modifiers().equals(Expr.Modifiers.NONE)) {
            List<String> aliases = item instanceof Expr.Alias alias ? alias.names() : List.of();
            for (ExpressionResolver.Expansion column : Generator.resolve(
                    analysis, clause(Precedence.INPUT), call.name(), call.arguments(), false, aliases)) {
                generated.add(column.value());
                add(column.value(), column.name());
            }
        } else if (assignments.decides(list.items().size(), item, scope)) {
            add(
                    assignments.assign(list.items().size(), item, resolver),
                    "col" + (list.items().size() + 1));
        } else {
            add(resolver.resolve(item), new ColumnNames(analysis, scope, windows, this::isLateralAlias).of(item));
        }
    }

    private boolean isLateralAlias(Name name) {
        SelectList.Item item = scope.find(name) == null ? list.find(name) : null;
        return item != null && !generated.contains(item.value());
    }

    private void add(Expression value, String name) {
        ColumnRef column = analysis.columnFor(value, name);
        list.add(value, column);
        derived.add(new Plan.Project(DerivedColumns.INPUT, List.of(value), List.of(column)));
    }

    private void groupBy(List<Expr> keys) {
        if (keys.size() == 1 && meansAll(keys.get(0))) {
            Set<ColumnRef> late = derived.computedFrom(aggregation::occursIn);
            Stream.concat(
                            list.items().stream()
                                    .map(SelectList.Item::value)
                                    .filter(value -> !generated.contains(value)),
                            derived.unnested().stream())
                    .filter(value -> !aggregation.occursIn(value)
                            && !derived.holdsWindow(value)
                            && Collections.disjoint(late, Expressions.referencedColumns(value)))
                    .forEach(this::addKey);
        } else if (GroupingSets.occurIn(keys)) {
            aggregation.groupBySets(new GroupingSets(this::key).of(keys));
        } else {
            keys.forEach(this::key);
        }
    }

    private Expression key(Expr key) {
        SelectList.Item item = list.atOrdinal(key, Condition.GROUP_BY_POS_OUT_OF_RANGE);
        Expression value = item != null ? item.value() : new ExpressionResolver(analysis, new KeyClause()).resolve(key);
        if (aggregation.occursIn(value) || derived.holdsWindow(value)) {
            throw (item != null ? Condition.GROUP_BY_POS_AGGREGATE : Condition.GROUP_BY_AGGREGATE)
                    .error("GROUP BY cannot hold an aggregate or a window function.");
        }
        return addKey(value);
    }

    private Expression addKey(Expression key) {
        if (Expressions.referencedColumns(key).stream().anyMatch(list::holds)) {
            throw Analysis.unsupported("GROUP BY of an item that uses a lateral alias");
        }
        return aggregation.groupBy(key);
    }

    private boolean meansAll(Expr expr) {
        return expr instanceof Expr.Reference reference
                && reference.name().is("all")
                && scope.find(reference.name()) == null
                && list.find(reference.name()) == null;
    }

    private void repartition(List<Expr> columns, int tasks, boolean onlyFewer) {
        List<Expression> keys = resolver(Precedence.ALIAS).resolveAll(columns);
        laterSteps.add(new Plan.Repartition(DerivedColumns.INPUT, keys, tasks, onlyFewer));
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
            laterSteps.add(new Plan.Sort(DerivedColumns.INPUT, keys, global));
        }
    }

    ScopedPlan finish() {
        Plan source = aggregates ? derived.provide(input, aggregation.inputs(), this::checkUnaggregated) : input;
        Set<ColumnRef> inputColumns = new HashSet<>(source.output());
        UnaryOperator<Expression> grouped = value -> aggregates ? aggregation.restate(value, inputColumns) : value;
        Plan plan = aggregates ? aggregation.over(source) : source;
        if (having != null) {
            plan = new Plan.Where(derived.provide(plan, List.of(having), grouped), grouped.apply(having));
        }
        List<ColumnRef> output = list.columns();
        List<Expression> needed = new ArrayList<>(output);
        if (qualify != null) {
            needed.add(qualify);
        }
        // In Spark, window functions see the rows of generators unless the query aggregates.
        plan = derived.provide(plan, aggregates ? derived.windowColumns() : generated, grouped);
        plan = derived.provide(plan, needed, grouped);
        if (qualify != null) {
            plan = new Plan.Where(plan, grouped.apply(qualify));
        }
        Set<ColumnRef> dropped = new HashSet<>();
        if (distinct) {
            plan.output().stream().filter(column -> !list.holds(column)).forEach(dropped::add);
            plan = SetOperations.distinct(plan, output);
        }
        plan = laterSteps.isEmpty() ? plan : arranged(plan, grouped, dropped);
        return new ScopedPlan(new Plan.Project(plan, List.copyOf(output), output), list.scope(scope));
    }

    private Expression checkUnaggregated(Expression value) {
        if (aggregation.occursIn(value)) {
            throw Condition.GROUP_BY_AGGREGATE.error(
                    "A key of GROUP BY or an aggregate's argument depends on an aggregate.");
        }
        return value;
    }

    private Plan arranged(Plan rows, UnaryOperator<Expression> grouped, Set<ColumnRef> dropped) {
        Map<Expression, ColumnRef> selected = new HashMap<>();
        for (SelectList.Item item : list.items()) {
            if (Expressions.isDeterministic(item.value())) {
                selected.putIfAbsent(grouped.apply(item.value()), item.column());
            }
        }
        UnaryOperator<Expression> restate =
                value -> checkVisible(Aggregation.replace(grouped.apply(value), selected), dropped);
        Plan plan = rows;
        for (Plan step : laterSteps) {
            Plan restated = Plans.mapExpressions(step, restate);
            plan = Plans.withInputs(restated, List.of(derived.provide(plan, Plans.expressions(restated), restate)));
        }
        return plan;
    }

    private Expression checkVisible(Expression value, Set<ColumnRef> dropped) {
        for (ColumnRef column : Expressions.referencedColumns(value)) {
            if (dropped.contains(column)) {
                throw Condition.UNRESOLVED_COLUMN.subclassError(
                        "WITH_SUGGESTION",
                        "SELECT DISTINCT leaves out " + Name.quote(column.name()) + ", so it cannot arrange the rows."
                                + Suggestions.didYouMean(
                                        column.name(),
                                        list.columns().stream()
                                                .map(ColumnRef::name)
                                                .toList()));
            }
        }
        return value;
    }

    private ExpressionResolver resolver(Precedence precedence) {
        return new ExpressionResolver(analysis, clause(precedence));
    }

    private Clause clause(Precedence precedence) {
        return new ListClause(precedence, "a select list", windows);
    }

    /** The select list itself, or a clause that follows it. */
    private class ListClause implements Clause {
        private final Precedence precedence;

        private final String place;
        private final @Nullable Map<String, Window> namedWindows;

        ListClause(Precedence precedence, String place, @Nullable Map<String, Window> namedWindows) {
            this.precedence = precedence;
            this.place = place;
            this.namedWindows = namedWindows;
        }

        @Override
        public String place() {
            return place;
        }

        @Override
        public DerivedColumns derived() {
            return derived;
        }

        @Override
        public @Nullable Map<String, Window> windows() {
            return namedWindows;
        }

        @Override
        public Scope scope() {
            return scope;
        }

        @Override
        public @Nullable Expression alias(Name name) {
            SelectList.Item item = inputWins(name) ? null : list.find(name);
            return item == null ? null : standIn(item);
        }

        private boolean inputWins(Name name) {
            Scope.Match match = name.parts().size() > 1 ? scope.find(name) : null;
            boolean qualified =
                    match != null && name.parts().size() > match.fields().size() + 1;
            return qualified
                    || scope.named(List.of(), name.parts().get(0)).stream()
                            .anyMatch(column -> precedence == Precedence.INPUT
                                    || list.isAmbiguous(name)
                                    || (precedence == Precedence.GROUPING_KEY && aggregation.isKey(column.ref())));
        }

        /** A plain column stands for itself, so that an expression over it still matches one in GROUP BY. */
        Expression standIn(SelectList.Item item) {
            return item.value() instanceof ColumnRef ? item.value() : item.column();
        }

        @Override
        public Aggregation aggregation(String function) {
            return aggregation;
        }
    }

    /** GROUP BY, which is computed before the select list, and so takes an alias as its value. */
    private final class KeyClause extends ListClause {
        KeyClause() {
            super(Precedence.INPUT, "GROUP BY", null);
        }

        @Override
        public boolean groups() {
            return true;
        }

        @Override
        Expression standIn(SelectList.Item item) {
            return item.value();
        }
    }
}
