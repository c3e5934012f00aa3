package dev.skep.engine.analysis;

import dev.skep.connector.DataType.Kind;
import dev.skep.engine.error.Condition;
import dev.skep.engine.expression.Expression;
import dev.skep.engine.expression.Expression.ColumnRef;
import dev.skep.engine.expression.Expressions;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.sql.Expr;
import dev.skep.engine.sql.Name;
import dev.skep.engine.sql.Query;
import dev.skep.engine.sql.Relation;
import dev.skep.engine.vector.Batch;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Analyses queries and their relations, where some common tables are in view. */
final class QueryAnalyzer {
    /** A common table, with the analyser that sees only what was defined before it. */
    private record Definition(Query.CommonTable table, QueryAnalyzer surroundings) {}

    private final Analysis analysis;
    private final AnalysisContext catalog;
    private final @Nullable Definition latest;

    QueryAnalyzer(Analysis analysis) {
        this(analysis, analysis.context(), null);
    }

    private QueryAnalyzer(Analysis analysis, AnalysisContext catalog, @Nullable Definition latest) {
        this.analysis = analysis;
        this.catalog = catalog;
        this.latest = latest;
    }

    ScopedPlan analyze(Query query, Assignments assignments) {
        if (query instanceof Query.With with) {
            return defining(with).analyze(with.body(), assignments);
        }
        analysis.enterQuery();
        Plan plan;
        if (query instanceof Query.Select select) {
            plan = new SelectBlock(analysis, from(select))
                    .select(select, assignments)
                    .plan();
        } else if (query instanceof Query.Organized organized) {
            plan = organized(organized, assignments);
        } else if (query instanceof Query.Values values) {
            plan = new InlineTable(analysis, values, assignments).rows();
        } else {
            plan = setOperation((Query.SetOperation) query);
        }
        analysis.leaveQuery();
        return ScopedPlan.of(List.of(), plan);
    }

    private Plan plan(Query query) {
        return analyze(query, Assignments.NONE).plan();
    }

    private QueryAnalyzer defining(Query.With with) {
        if (with.recursive()) {
            throw Analysis.unsupported("WITH RECURSIVE");
        }
        QueryAnalyzer inner = this;
        for (Query.CommonTable table : with.tables()) {
            inner = new QueryAnalyzer(analysis, catalog, new Definition(table, inner));
        }
        return inner;
    }

    private Plan organized(Query.Organized query, Assignments assignments) {
        SelectBlock block = query.body() instanceof Query.Select select
                ? new SelectBlock(analysis, from(select)).select(select, assignments)
                : new SelectBlock(analysis, analyze(query.body(), assignments)).selectAll();
        Plan plan = block.arrange(query).plan();
        if (query.limit() == null && query.offset() == null) {
            return plan;
        }
        return new Plan.Limit(
                plan,
                query.offset() == null ? 0 : rowCount(query.offset(), "OFFSET"),
                query.limit() == null ? Long.MAX_VALUE : rowCount(query.limit(), "LIMIT"));
    }

    private long rowCount(Expr expr, String clause) {
        Expression count = new ExpressionResolver(analysis, Clause.Plain.constant(clause)).resolve(expr);
        Condition invalid = Condition.INVALID_LIMIT_LIKE_EXPRESSION;
        if (!Expressions.isConstant(count)) {
            throw invalid.subclassError("IS_UNFOLDABLE", clause + " needs a constant.");
        }
        if (expr instanceof Expr.Parameter && analysis.onlyDescribes()) {
            return 0;
        }
        // JDBC tools bind a marker here as a long as often as an int.
        if (expr instanceof Expr.Parameter
                ? !count.type().kind().isIntegral()
                : count.type().kind() != Kind.INT) {
            throw invalid.subclassError(
                    "DATA_TYPE", clause + " needs an INT, not " + Binder.describe(List.of(count.type())) + ".");
        }
        if (!(Binder.valueOf(count) instanceof Number number)) {
            throw invalid.subclassError("IS_NULL", clause + " cannot be NULL.");
        }
        if (number.longValue() < 0) {
            throw invalid.subclassError("IS_NEGATIVE", clause + " cannot be negative, but is " + number + ".");
        }
        return number.longValue();
    }

    private Plan setOperation(Query.SetOperation operation) {
        if (operation.operator() != Query.SetOperator.UNION) {
            throw Analysis.unsupported(operation.operator().name());
        }
        List<Plan> inputs = new ArrayList<>();
        for (Query input : operation.inputs()) {
            inputs.add(plan(input));
        }
        Plan union = SetOperations.union(analysis, inputs);
        return operation.all() ? union : SetOperations.distinct(union, union.output());
    }

    private ScopedPlan from(Query.Select select) {
        Relation from = select.from();
        return from != null
                ? relation(from)
                : new ScopedPlan(new Plan.Rows(List.of(), List.of(new Batch(List.of(), 1))), Scope.EMPTY);
    }

    private ScopedPlan relation(Relation relation) {
        if (relation instanceof Relation.Named named) {
            return named(named);
        } else if (relation instanceof Relation.Derived derived) {
            return analyze(derived.query(), Assignments.NONE);
        } else if (relation instanceof Relation.Aliased aliased) {
            return renamed(relation(aliased.input()).plan(), List.of(aliased.alias()), aliased.columns());
        } else if (relation instanceof Relation.TableFunction function) {
            return ScopedPlan.of(List.of(), TableFunctions.resolve(analysis, function));
        } else if (relation instanceof Relation.Join) {
            throw Analysis.unsupported("joins");
        } else if (relation instanceof Relation.LateralView) {
            throw Analysis.unsupported("LATERAL VIEW");
        } else if (relation instanceof Relation.Sample) {
            throw Analysis.unsupported("TABLESAMPLE");
        } else if (relation instanceof Relation.AsOf) {
            throw Analysis.unsupported("reading a table AS OF a version or a time");
        }
        throw Analysis.unsupported(relation instanceof Relation.Pivot ? "PIVOT" : "UNPIVOT");
    }

    private ScopedPlan named(Relation.Named named) {
        for (Definition at = latest; at != null; at = at.surroundings().latest) {
            Query.CommonTable table = at.table();
            if (named.name().is(table.name())) {
                return renamed(at.surroundings().plan(table.query()), List.of(table.name()), table.columns());
            }
        }
        ResolvedRelation found = catalog.resolve(named.name(), named.options());
        if (found instanceof ResolvedView view) {
            return renamed(
                    new QueryAnalyzer(analysis, view.context(), null).plan(view.query()),
                    view.nameParts(),
                    view.columnNames());
        }
        ResolvedTable table = (ResolvedTable) found;
        List<ColumnRef> output = table.columns().stream()
                .map(column -> analysis.newColumn(column.name(), column.type()))
                .toList();
        return ScopedPlan.of(
                table.nameParts(), new Plan.TableScan(table.displayName(), table.table(), output, List.of()));
    }

    private ScopedPlan renamed(Plan plan, List<String> qualifier, List<String> names) {
        if (names.isEmpty()) {
            return ScopedPlan.of(qualifier, plan);
        }
        if (names.size() != plan.output().size()) {
            throw Condition.ASSIGNMENT_ARITY_MISMATCH.error(
                    Name.quote(String.join(".", qualifier)) + " names " + names.size() + " columns, but its query has "
                            + plan.output().size() + ".");
        }
        return ScopedPlan.of(qualifier, analysis.project(plan, plan.output(), names));
    }
}
