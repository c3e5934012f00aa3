package dev.skep.engine.analysis.query;

import dev.skep.connector.DataType;
import dev.skep.connector.DataType.Kind;
import dev.skep.engine.analysis.binding.Binder;
import dev.skep.engine.analysis.context.Analysis;
import dev.skep.engine.analysis.context.Scope;
import dev.skep.engine.analysis.context.ScopedPlan;
import dev.skep.engine.analysis.expression.Aggregation;
import dev.skep.engine.analysis.expression.Clause;
import dev.skep.engine.analysis.expression.DerivedColumns;
import dev.skep.engine.analysis.expression.ExpressionResolver;
import dev.skep.engine.analysis.naming.ColumnNames;
import dev.skep.engine.error.Condition;
import dev.skep.engine.expression.Expression;
import dev.skep.engine.expression.Expression.ColumnRef;
import dev.skep.engine.expression.Expression.Literal;
import dev.skep.engine.expression.Expressions;
import dev.skep.engine.function.BoundAggregate;
import dev.skep.engine.function.Coercion;
import dev.skep.engine.function.builtin.BuiltInFunctions;
import dev.skep.engine.function.value.ValueText;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.sql.Expr;
import dev.skep.engine.sql.Name;
import dev.skep.engine.sql.Relation;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** PIVOT, as aggregates that each filter on one value, and UNPIVOT, as a row for each group of columns. */
final class Pivots {
    /** The list of aggregates of a PIVOT. */
    private record Measures(Scope scope, DerivedColumns derived, Aggregation calls) implements Clause {
        @Override
        public String place() {
            return "PIVOT";
        }

        @Override
        public Aggregation aggregation(String function) {
            return calls;
        }
    }

    private final Analysis analysis;
    private final Binder binder;
    private final ScopedPlan input;
    private final DerivedColumns derived;
    private final ExpressionResolver columns;

    Pivots(Analysis analysis, QueryAnalyzer queries, ScopedPlan input) {
        this.analysis = analysis;
        this.binder = analysis.binder();
        this.input = input;
        derived = new DerivedColumns(queries);
        columns = new ExpressionResolver(analysis, Clause.Plain.of(input.scope(), null, "PIVOT or UNPIVOT"));
    }

    Plan pivot(Relation.Pivot pivot) {
        List<Expression> keys = columns.resolveAll(
                pivot.columns().stream().<Expr>map(Expr.Reference::new).toList());
        Expression key = keys.size() == 1 ? keys.get(0) : binder.function("struct", keys);
        Aggregation template = new Aggregation(analysis);
        List<Expression> measures = new ExpressionResolver(analysis, new Measures(input.scope(), derived, template))
                .resolveAll(pivot.aggregates());
        Set<ColumnRef> sources = new HashSet<>(input.scope().visible());
        if (!Collections.disjoint(Expressions.referencedColumns(measures), sources)) {
            throw Condition.MISSING_AGGREGATION.error("PIVOT may use its input's columns only within aggregates.");
        }
        Set<ColumnRef> consumed = Expressions.referencedColumns(template.inputs());
        consumed.addAll(Expressions.referencedColumns(keys));
        Aggregation aggregation = new Aggregation(analysis);
        List<Expression> values = new ArrayList<>();
        List<String> names = new ArrayList<>();
        for (ColumnRef column : input.scope().visible()) {
            if (!consumed.contains(column)) {
                aggregation.groupBy(column);
                values.add(aggregation.restate(column, sources));
                names.add(column.name());
            }
        }
        // Spark has two ways to pivot. That for numbers and booleans gives NULL where no row has the value, even for a
        // count.
        boolean nullIfAbsent = measures.stream()
                .allMatch(measure ->
                        measure.type().kind().isNumeric() || measure.type().kind() == Kind.BOOLEAN);
        ColumnNames measureNames = new ColumnNames(analysis, input.scope(), Map.of(), name -> false);
        for (Expr item : pivot.values()) {
            Expression value = pivotValue(item, key.type());
            Expression matches = binder.operator("<=>", List.of(key, binder.cast(value, key.type())));
            Map<Expression, ColumnRef> filtered = template.addFilteredTo(aggregation, matches);
            for (int i = 0; i < measures.size(); i++) {
                Expression measure = Aggregation.replace(measures.get(i), filtered);
                values.add(nullIfAbsent ? ifAnyRow(aggregation, matches, measure) : measure);
                names.add(label(item, value)
                        + (measures.size() == 1
                                ? ""
                                : "_" + measureNames.of(pivot.aggregates().get(i))));
            }
        }
        Plan groups = aggregation.over(derived.provide(input.plan(), aggregation.inputs()));
        return analysis.project(derived.provide(groups, values), values, names);
    }

    private Expression pivotValue(Expr item, DataType keyType) {
        Expression value = columns.resolve(item);
        if (!Expressions.isConstant(value)) {
            throw Condition.NON_LITERAL_PIVOT_VALUES.error("The values that PIVOT lists must be constants.");
        }
        if (!Coercion.canCast(value.type(), keyType, binder.mode())) {
            throw Condition.PIVOT_VALUE_DATA_TYPE_MISMATCH.error("PIVOT lists a value of type "
                    + ValueText.quoted(value.type()) + " for a column of type " + ValueText.quoted(keyType) + ".");
        }
        return value;
    }

    private String label(Expr item, Expression value) {
        return item instanceof Expr.Alias alias
                ? alias.names().get(0)
                : String.valueOf(Binder.valueOf(binder.cast(value, DataType.STRING)));
    }

    private Expression ifAnyRow(Aggregation aggregation, Expression matches, Expression measure) {
        BoundAggregate count = BuiltInFunctions.bindAggregate("count", List.of(), binder.context());
        Expression rows = aggregation.add(new Plan.AggregateCall(count, List.of(), false, matches));
        return binder.choice(
                List.of(binder.operator(">", List.of(rows, new Literal(DataType.BIGINT, 0L)))),
                List.of(measure, Binder.NULL),
                "PIVOT");
    }

    Plan unpivot(Relation.Unpivot unpivot) {
        int width = unpivot.valueColumns().size();
        List<String> labels = new ArrayList<>();
        List<List<Expression>> groups = new ArrayList<>();
        for (Expr source : unpivot.sources()) {
            List<Expr> members = (source instanceof Expr.Alias alias ? alias.value() : source).fields();
            if (!members.stream().allMatch(member -> member instanceof Expr.Reference)) {
                throw Condition.PARSE_SYNTAX_ERROR.error("UNPIVOT lists columns, not expressions.");
            }
            if (members.size() != width) {
                throw Condition.UNPIVOT_VALUE_SIZE_MISMATCH.error(
                        "UNPIVOT gives " + width + " value columns, but lists a group of " + members.size() + ".");
            }
            groups.add(columns.resolveAll(members));
            labels.add(
                    source instanceof Expr.Alias alias
                            ? alias.names().get(0)
                            : members.stream().map(Expr::givenName).collect(Collectors.joining("_")));
        }
        List<ColumnRef> kept = new ArrayList<>(input.scope().visible());
        kept.removeAll(groups.stream().flatMap(List::stream).collect(Collectors.toSet()));
        List<ColumnRef> results = IntStream.range(0, width)
                .mapToObj(i -> valueColumn(unpivot.valueColumns().get(i), groups, i))
                .toList();
        List<List<Expression>> projections = new ArrayList<>();
        for (List<Expression> group : groups) {
            List<Expression> row = new ArrayList<>(kept);
            row.add(new Literal(DataType.STRING, labels.get(projections.size())));
            row.addAll(
                    binder.castAll(group, results.stream().map(ColumnRef::type).toList()));
            projections.add(row);
        }
        List<ColumnRef> output = new ArrayList<>();
        kept.forEach(column -> output.add(analysis.columnFor(column, column.name())));
        output.add(analysis.newColumn(unpivot.labelColumn(), DataType.STRING));
        output.addAll(results);
        Plan rows = new Plan.Expand(input.plan(), projections, output);
        List<Expression> present = results.stream()
                .map(result -> binder.operator("isnotnull", List.of(result)))
                .toList();
        return unpivot.includeNulls() ? rows : new Plan.Where(rows, new Expression.Or(present));
    }

    private ColumnRef valueColumn(String name, List<List<Expression>> groups, int position) {
        List<DataType> types = Binder.distinctTypes(
                groups.stream().map(group -> group.get(position)).toList());
        return analysis.newColumn(
                name,
                analysis.binder()
                        .commonTypeKeepingText(types)
                        .orElseThrow(() ->
                                Condition.UNPIVOT_VALUE_DATA_TYPE_MISMATCH.error("The columns that UNPIVOT puts in "
                                        + Name.quote(name) + " have no common type: " + Binder.describe(types) + ".")));
    }
}
