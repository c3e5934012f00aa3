package dev.skep.engine.analysis;

import dev.skep.engine.plan.Plan;
import dev.skep.engine.sql.Relation;
import dev.skep.engine.vector.Batch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Analyses the relations of a FROM clause. */
final class FromClause {
    private final Analysis analysis;
    private final QueryAnalyzer queries;

    FromClause(Analysis analysis, QueryAnalyzer queries) {
        this.analysis = analysis;
        this.queries = queries;
    }

    /** With no relation there is one row of no columns. */
    ScopedPlan analyze(@Nullable Relation relation) {
        if (relation == null) {
            return new ScopedPlan(new Plan.Rows(List.of(), List.of(new Batch(List.of(), 1))), Scope.EMPTY);
        } else if (relation instanceof Relation.Named named) {
            return queries.named(named);
        } else if (relation instanceof Relation.Derived derived) {
            return queries.analyze(derived.query(), Assignments.NONE);
        } else if (relation instanceof Relation.Aliased aliased) {
            return analyze(aliased.input()).renamed(analysis, List.of(aliased.alias()), aliased.columns());
        } else if (relation instanceof Relation.TableFunction function) {
            return ScopedPlan.of(List.of(), TableFunctions.resolve(analysis, function));
        } else if (relation instanceof Relation.Join join) {
            return join(join);
        } else if (relation instanceof Relation.LateralView) {
            throw Analysis.unsupported("LATERAL VIEW");
        } else if (relation instanceof Relation.Sample) {
            throw Analysis.unsupported("TABLESAMPLE");
        } else if (relation instanceof Relation.AsOf) {
            throw Analysis.unsupported("reading a table AS OF a version or a time");
        }
        throw Analysis.unsupported(relation instanceof Relation.Pivot ? "PIVOT" : "UNPIVOT");
    }

    private ScopedPlan join(Relation.Join join) {
        boolean lateral = isLateral(join.right());
        Joins.check(join, lateral);
        ScopedPlan left = analyze(join.left());
        FromClause rightSide = lateral
                ? new FromClause(
                        analysis, queries.inside(Clause.Plain.of(left.scope(), new DerivedColumns(queries), "FROM")))
                : this;
        Joins joins = new Joins(analysis, left, rightSide.analyze(join.right()), join.kind());
        if (join.natural()) {
            return joins.natural();
        }
        return join.using().isEmpty() ? joins.on(join.on(), new DerivedColumns(queries)) : joins.using(join.using());
    }

    private static boolean isLateral(Relation relation) {
        if (relation instanceof Relation.Aliased aliased) {
            return isLateral(aliased.input());
        }
        return relation instanceof Relation.Derived derived && derived.lateral();
    }
}
