package dev.skep.engine.analysis.write;

import dev.skep.connector.DataType.StructType;
import dev.skep.connector.Field;
import dev.skep.engine.analysis.context.Analysis;
import dev.skep.engine.analysis.context.ResolvedTable;
import dev.skep.engine.analysis.context.Scope;
import dev.skep.engine.analysis.expression.Clause;
import dev.skep.engine.analysis.expression.ExpressionResolver;
import dev.skep.engine.catalog.ColumnDefinition;
import dev.skep.engine.error.Condition;
import dev.skep.engine.error.Suggestions;
import dev.skep.engine.expression.Expression;
import dev.skep.engine.expression.Expression.ColumnRef;
import dev.skep.engine.expression.Expression.Literal;
import dev.skep.engine.sql.Expr;
import dev.skep.engine.sql.Name;
import dev.skep.engine.sql.Position;
import dev.skep.engine.sql.RowAction;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The values that an action of UPDATE or MERGE gives all of a table's columns. */
final class NewRow {
    private final Analysis analysis;
    private final ResolvedTable table;
    private final Scope oldRow;
    private final Clause clause;
    private final StoreAssignment store;
    private final LoadedColumns loaded;

    /** {@code fields} lead from a column to the part of it that is set. */
    private record Assignment(Name target, List<String> fields, Expr value) {
        Assignment inFirstField() {
            return new Assignment(target, fields.subList(1, fields.size()), value);
        }
    }

    NewRow(Analysis analysis, ResolvedTable table, Scope oldRow, Clause clause, LoadedColumns loaded) {
        this.loaded = loaded;
        this.analysis = analysis;
        this.table = table;
        this.oldRow = oldRow;
        this.clause = clause;
        store = new StoreAssignment(analysis, table.displayName());
    }

    List<Expression> of(RowAction action) {
        List<ColumnRef> old = oldRow.visible();
        List<List<Assignment>> assignments = byColumn(action, old);
        List<Expression> values = new ArrayList<>();
        for (int i = 0; i < old.size(); i++) {
            ColumnDefinition column = table.columns().get(i);
            Expression unassigned = switch (action.kind()) {
                case UPDATE -> old.get(i);
                case INSERT -> store.defaultOf(column);
                case DELETE -> new Literal(old.get(i).type(), null);
            };
            values.add(assign(unassigned, column, assignments.get(i)));
        }
        return values;
    }

    private List<List<Assignment>> byColumn(RowAction action, List<ColumnRef> old) {
        List<List<Assignment>> assignments = Stream.<List<Assignment>>generate(ArrayList::new)
                .limit(old.size())
                .toList();
        int count = action.values().size();
        if (action.columns().isEmpty() && count > 0 && count != old.size()) {
            throw Condition.INSERT_COLUMN_ARITY_MISMATCH.subclassError(
                    count < old.size() ? "NOT_ENOUGH_DATA_COLUMNS" : "TOO_MANY_DATA_COLUMNS",
                    "INSERT has " + count + " values, for the " + old.size() + " columns of " + table.displayName()
                            + ".");
        }
        for (int i = 0; i < count; i++) {
            Expr value = action.values().get(i);
            if (action.columns().isEmpty()) {
                assignments
                        .get(i)
                        .add(new Assignment(
                                new Name(List.of(old.get(i).name()), new Position(1, 1)), List.of(), value));
                continue;
            }
            Name name = action.columns().get(i);
            Scope.Match match = oldRow.find(name);
            if (match == null) {
                throw Scope.unresolved(name, oldRow.names());
            }
            assignments.get(old.indexOf(match.column())).add(new Assignment(name, match.fields(), value));
        }
        return assignments;
    }

    private Expression assign(Expression old, ColumnDefinition column, List<Assignment> assignments) {
        if (assignments.isEmpty()) {
            return old;
        }
        if (assignments.stream().noneMatch(assignment -> assignment.fields.isEmpty())) {
            return assignFields(old, column, assignments);
        }
        if (assignments.size() > 1) {
            Name again = assignments.get(1).target;
            throw Condition.DATATYPE_MISMATCH.subclassError(
                    "INVALID_ROW_LEVEL_OPERATION_ASSIGNMENTS",
                    again + " at " + again.position() + " is given a second value.");
        }
        Expr value = assignments.get(0).value;
        Scope.Match source = loaded.readsFiles() && value instanceof Expr.Reference reference
                ? clause.scope().find(reference.name())
                : null;
        return source != null && source.fields().isEmpty()
                ? store.fitByName(loaded.readAs(source.column(), column), column)
                : store.assign(value, column, new ExpressionResolver(analysis, clause), clause.scope(), true);
    }

    private Expression assignFields(Expression old, ColumnDefinition column, List<Assignment> assignments) {
        List<Field> fields = column.type() instanceof StructType struct ? struct.fields() : List.of();
        for (Assignment assignment : assignments) {
            if (Field.indexOf(fields, assignment.fields.get(0)) < 0) {
                throw Condition.FIELD_NOT_FOUND.error(
                        assignment.target + " at " + assignment.target.position() + " is no field of a struct."
                                + Suggestions.didYouMean(assignment.fields.get(0), Field.names(fields)));
            }
        }
        List<Expression> values = new ArrayList<>();
        for (Field field : fields) {
            values.add(assign(
                    analysis.binder().member(old, field.name()),
                    new ColumnDefinition(column.name() + "." + field.name(), field.type(), null, null),
                    assignments.stream()
                            .filter(assignment -> assignment.fields.get(0).equalsIgnoreCase(field.name()))
                            .map(Assignment::inFirstField)
                            .toList()));
        }
        return analysis.binder().struct(Field.names(fields), values);
    }
}
