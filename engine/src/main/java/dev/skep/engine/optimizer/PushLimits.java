package dev.skep.engine.optimizer;

import dev.skep.engine.expression.Expressions;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.plan.Plans;

/** Moves a limit below projections, and copies it into the branches of a union, so that fewer rows are computed. */
final class PushLimits implements Rule {

    @Override
    public Plan apply(Plan plan) {
        return Plans.rewrite(
                plan,
                node -> node instanceof Plan.Limit limit ? limit(limit.input(), limit.offset(), limit.count()) : node);
    }

    private static Plan limit(Plan input, long offset, long count) {
        if (input instanceof Plan.Project project
                && project.expressions().stream().allMatch(Expressions::isDeterministic)) {
            return Plans.mapInputs(project, below -> limit(below, offset, count));
        }
        if (input instanceof Plan.Limit inner && offset == 0) {
            return new Plan.Limit(inner.input(), inner.offset(), Math.min(count, inner.count()));
        }
        boolean bounded = count < Long.MAX_VALUE - offset;
        return new Plan.Limit(
                input instanceof Plan.Union && bounded
                        ? Plans.mapInputs(input, branch -> limit(branch, 0, offset + count))
                        : input,
                offset,
                count);
    }
}
