package dev.skep.engine.exec;

import dev.skep.engine.plan.Plan;

/** Chooses the operators that run a logical plan. */
public final class PhysicalPlanner {
    private PhysicalPlanner() {}

    public static PhysicalPlan plan(Plan node) {
        if (node instanceof Plan.TableScan scan) {
            return new ScanOperator(scan);
        }
        if (node instanceof Plan.Rows rows) {
            return new RowsOperator(rows);
        }
        if (node instanceof Plan.Range range) {
            return new RangeOperator(range);
        }
        if (node instanceof Plan.Where where) {
            return new FilterOperator(plan(where.input()), where);
        }
        if (node instanceof Plan.Project project) {
            return new ProjectOperator(plan(project.input()), project);
        }
        if (node instanceof Plan.Aggregate aggregate) {
            return new AggregateOperator(plan(aggregate.input()), aggregate);
        }
        if (node instanceof Plan.Sort sort) {
            return new SortOperator(plan(sort.input()), sort, Long.MAX_VALUE);
        }
        if (node instanceof Plan.Limit limit) {
            long end = limit.offset() + limit.count();
            return new LimitOperator(
                    planFirstRows(limit.input(), end < 0 ? Long.MAX_VALUE : end), limit.offset(), limit.count());
        }
        if (node instanceof Plan.Union union) {
            return new UnionOperator(
                    union.inputs().stream().map(PhysicalPlanner::plan).toList());
        }
        return repartition((Plan.Repartition) node);
    }

    private static PhysicalPlan repartition(Plan.Repartition node) {
        if (node.onlyFewer()) {
            return new CoalesceOperator(plan(node.input()), Math.max(1, node.tasks()));
        }
        return new RepartitionOperator(plan(node.input()), node);
    }

    /** Plans a node of which only the first rows are read, so that a sort need keep no others. */
    private static PhysicalPlan planFirstRows(Plan node, long count) {
        if (node instanceof Plan.Project project) {
            return new ProjectOperator(planFirstRows(project.input(), count), project);
        }
        return node instanceof Plan.Sort sort ? new SortOperator(plan(sort.input()), sort, count) : plan(node);
    }
}
