package dev.skep.engine.analysis;

import dev.skep.connector.DataType;
import dev.skep.connector.DataType.Kind;
import dev.skep.engine.error.Condition;
import dev.skep.engine.expression.Expression.ColumnRef;
import dev.skep.engine.function.Coercion;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.sql.Name;
import java.util.ArrayList;
import java.util.List;

/** Plans for UNION and DISTINCT. */
final class SetOperations {
    private SetOperations() {}

    /** Casts each column to the type common to all the inputs. The first input gives the names. */
    static Plan union(Analysis analysis, List<Plan> inputs) {
        List<String> names =
                inputs.get(0).output().stream().map(ColumnRef::name).toList();
        for (int i = 1; i < inputs.size(); i++) {
            if (inputs.get(i).output().size() != names.size()) {
                throw Condition.NUM_COLUMNS_MISMATCH.error(
                        "The first query of the UNION has " + names.size() + " columns, but query " + (i + 1) + " has "
                                + inputs.get(i).output().size() + ".");
            }
        }
        List<ColumnRef> output = new ArrayList<>();
        for (String name : names) {
            List<DataType> types = inputs.stream()
                    .map(input -> input.output().get(output.size()).type())
                    .distinct()
                    .toList();
            output.add(analysis.newColumn(
                    name,
                    Coercion.commonType(types)
                            .orElseThrow(() -> Condition.INCOMPATIBLE_COLUMN_TYPE.error("Column " + (output.size() + 1)
                                    + " of the UNION has no common type: " + Binder.describe(types) + "."))));
        }
        List<DataType> types = output.stream().map(ColumnRef::type).toList();
        return new Plan.Union(
                inputs.stream()
                        .map(input -> analysis.project(
                                input, analysis.binder().castAll(List.copyOf(input.output()), types), names))
                        .toList(),
                output);
    }

    static Plan distinct(Plan input, List<ColumnRef> columns) {
        for (ColumnRef column : columns) {
            if (Binder.holds(column.type(), Kind.MAP)) {
                throw Condition.UNSUPPORTED_FEATURE.subclassError(
                        "SET_OPERATION_ON_MAP_TYPE",
                        "DISTINCT and UNION cannot compare the maps in " + Name.quote(column.name()) + ".");
            }
        }
        return new Plan.Aggregate(input, List.copyOf(columns), List.of(), columns);
    }
}
