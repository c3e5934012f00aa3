package dev.skep.engine.analysis.query;

import static java.util.Objects.requireNonNull;

import dev.skep.connector.DataType;
import dev.skep.engine.analysis.binding.Binder;
import dev.skep.engine.analysis.context.Analysis;
import dev.skep.engine.analysis.context.Scope;
import dev.skep.engine.analysis.expression.Clause;
import dev.skep.engine.analysis.expression.ExpressionResolver;
import dev.skep.engine.error.Condition;
import dev.skep.engine.error.SkepException;
import dev.skep.engine.expression.Evaluator;
import dev.skep.engine.expression.Expression;
import dev.skep.engine.expression.Expression.ColumnRef;
import dev.skep.engine.expression.Expression.Literal;
import dev.skep.engine.expression.Expressions;
import dev.skep.engine.function.Casts;
import dev.skep.engine.function.Coercion;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.sql.Expr;
import dev.skep.engine.sql.Query;
import dev.skep.engine.vector.Batch;
import dev.skep.engine.vector.Vector;
import dev.skep.engine.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Analyses VALUES. Its cells are computed here, a column at a time, and go straight into vectors. */
public final class InlineTable {
    private final Analysis analysis;
    private final List<List<Expr>> rows;
    private final Assignments assignments;
    private final ExpressionResolver resolver;
    private final List<String> names = new ArrayList<>();

    public InlineTable(Analysis analysis, Query.Values values, Assignments assignments) {
        this.analysis = analysis;
        this.assignments = assignments;
        rows = values.rows();
        resolver = new ExpressionResolver(analysis, Clause.Plain.constant("VALUES"));
        while (names.size() < rows.get(0).size()) {
            names.add("col" + (names.size() + 1));
        }
        for (int row = 1; row < rows.size(); row++) {
            if (rows.get(row).size() != names.size()) {
                throw Condition.INVALID_INLINE_TABLE.subclassError(
                        "NUM_COLUMNS_MISMATCH",
                        "The first row of VALUES has " + names.size() + " columns, but row " + (row + 1) + " has "
                                + rows.get(row).size() + ".");
            }
        }
        assignments.checkCount(names.size());
    }

    Plan rows() {
        List<ColumnRef> output = new ArrayList<>();
        List<Vector> columns = new ArrayList<>();
        for (String name : names) {
            Vector column = column(output.size());
            columns.add(column);
            output.add(analysis.newColumn(name, column.type()));
        }
        Batch all = new Batch(columns, rows.size());
        List<Batch> batches = new ArrayList<>();
        for (int from = 0; from < rows.size(); from += Batch.TARGET_ROWS) {
            batches.add(all.slice(from, Math.min(Batch.TARGET_ROWS, rows.size() - from)));
        }
        return new Plan.Rows(output, batches);
    }

    /** The rows once for each set of parameters, which the batches hold with a column for each marker. */
    public Plan over(List<Batch> parameters) {
        List<Plan> branches = new ArrayList<>();
        for (List<Expr> row : rows) {
            List<ColumnRef> markers = new ArrayList<>();
            for (Vector column : parameters.get(0).columns()) {
                markers.add(analysis.newColumn("?" + (markers.size() + 1), column.type()));
            }
            analysis.bindParameters(markers);
            List<Expression> cells = IntStream.range(0, row.size())
                    .mapToObj(i -> assignments.assign(i, row.get(i), resolver))
                    .toList();
            branches.add(analysis.project(new Plan.Rows(markers, parameters), cells, names));
        }
        return branches.size() == 1 ? branches.get(0) : SetOperations.union(analysis, branches);
    }

    private Vector column(int position) {
        boolean assigned = rows.stream().anyMatch(row -> assignments.decides(position, row.get(position), Scope.EMPTY));
        List<Expression> cells = new ArrayList<>(rows.size());
        for (List<Expr> row : rows) {
            Expression cell = assigned
                    ? assignments.assign(position, row.get(position), resolver)
                    : resolver.resolve(row.get(position));
            if (!(cell instanceof Literal) && !assigned && !Expressions.isConstant(cell)) {
                throw Condition.INVALID_INLINE_TABLE.subclassError(
                        "CANNOT_EVALUATE_EXPRESSION_IN_INLINE_TABLE",
                        "Column " + (position + 1) + " of row " + (cells.size() + 1)
                                + " of VALUES is not a constant. Use SELECT.");
            }
            cells.add(cell);
        }
        DataType type = commonType(cells, position);
        try {
            return evaluate(cells, type);
        } catch (SkepException e) {
            throw assigned
                    ? e
                    : Condition.INVALID_INLINE_TABLE.subclassError(
                            "FAILED_SQL_EXPRESSION_EVALUATION",
                            "Column " + (position + 1) + " of VALUES has a value that fails. " + e.getMessage());
        }
    }

    private DataType commonType(List<Expression> cells, int position) {
        List<DataType> types = Binder.distinctTypes(cells);
        return analysis.binder()
                .commonTypeKeepingText(types)
                .orElseThrow(() -> Condition.INVALID_INLINE_TABLE.subclassError(
                        "INCOMPATIBLE_TYPES_IN_INLINE_TABLE",
                        "Column " + (position + 1) + " of VALUES has no common type: " + Binder.describe(types) + "."));
    }

    /** Cells of one type are cast together. */
    private Vector evaluate(List<Expression> cells, DataType type) {
        Map<DataType, VectorBuilder> groups = new HashMap<>();
        int[] slots = new int[cells.size()];
        for (int row = 0; row < slots.length; row++) {
            Expression cell = cells.get(row);
            VectorBuilder group = groups.computeIfAbsent(cell.type(), own -> VectorBuilder.of(Coercion.unbounded(own)));
            slots[row] = group.size();
            if (cell instanceof Literal literal) {
                group.appendObject(literal.value());
            } else {
                group.append(Evaluator.constant(cell), 0);
            }
        }
        Map<DataType, Vector> converted = new HashMap<>();
        groups.forEach((own, group) -> converted.put(own, convert(group.build(), type)));
        if (converted.size() == 1) {
            return converted.values().iterator().next();
        }
        VectorBuilder column = VectorBuilder.of(type);
        for (int row = 0; row < slots.length; row++) {
            column.append(requireNonNull(converted.get(cells.get(row).type())), slots[row]);
        }
        return column.build();
    }

    private Vector convert(Vector values, DataType type) {
        if (values.type().equals(type)) {
            return values;
        }
        return Casts.kernel(
                        values.type(),
                        type,
                        analysis.binder().mode(),
                        analysis.binder().context().zone(),
                        null)
                .apply(List.of(values), values.size());
    }
}
