package dev.skep.engine.analysis.query;

import dev.skep.connector.capability.SupportsFileName;
import dev.skep.engine.analysis.context.Analysis;
import dev.skep.engine.analysis.expression.DerivedColumns;
import dev.skep.engine.error.Condition;
import dev.skep.engine.expression.Expression;
import dev.skep.engine.expression.Expression.ColumnRef;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.plan.Plans;
import java.util.List;
import java.util.stream.Stream;

/** Gives a query block's input the column behind {@code input_file_name}, by asking it of the scans below. */
final class InputFileName {
    private final Analysis analysis;

    InputFileName(Analysis analysis) {
        this.analysis = analysis;
    }

    ColumnRef newColumn() {
        return analysis.newColumn(SupportsFileName.FILE_NAME.name(), SupportsFileName.FILE_NAME.type());
    }

    /** As in Spark, the name is empty for a row that comes from no file, or from an aggregate. */
    Plan provide(Plan plan, ColumnRef column) {
        List<Plan> sources =
                plan.inputs().stream().filter(InputFileName::readsFiles).toList();
        if (plan instanceof Plan.TableScan scan && scan.table() instanceof SupportsFileName) {
            return new Plan.TableScan(scan.tableName(), scan.table(), plus(scan.output(), column), scan.hints());
        }
        if (sources.isEmpty() || plan instanceof Plan.Aggregate) {
            return DerivedColumns.append(plan, List.of(new Expression.Literal(column.type(), "")), List.of(column));
        }
        if (plan instanceof Plan.Project project) {
            return new Plan.Project(
                    provide(project.input(), column),
                    plus(project.expressions(), column),
                    plus(project.output(), column));
        }
        if (plan instanceof Plan.Union union) {
            return new Plan.Union(
                    union.inputs().stream().map(this::withNameLast).toList(), plus(union.output(), column));
        }
        if (sources.size() > 1) {
            throw Condition.MULTI_SOURCES_UNSUPPORTED_FOR_EXPRESSION.error(
                    "input_file_name could mean any of several tables. Call it in a subquery over one of them.");
        }
        Plan provided = Plans.withInputs(
                plan,
                plan.inputs().stream()
                        .map(input -> readsFiles(input) ? provide(input, column) : input)
                        .toList());
        if (!provided.output().contains(column)) {
            throw Analysis.unsupported("input_file_name here. Call it in a subquery over the table");
        }
        return provided;
    }

    private Plan withNameLast(Plan branch) {
        ColumnRef column = newColumn();
        List<ColumnRef> output = plus(branch.output(), column);
        return new Plan.Project(provide(branch, column), List.copyOf(output), output);
    }

    private static boolean readsFiles(Plan plan) {
        return plan instanceof Plan.TableScan scan
                ? scan.table() instanceof SupportsFileName
                : plan.inputs().stream().anyMatch(InputFileName::readsFiles);
    }

    private static <T> List<T> plus(List<T> items, T last) {
        return Stream.concat(items.stream(), Stream.of(last)).toList();
    }
}
