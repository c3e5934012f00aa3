package dev.skep.engine.optimizer;

import dev.skep.engine.expression.Expression;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.plan.Plans;
import java.util.List;

/** Merges stacked projections where no value is then computed twice, and drops those that change nothing. */
final class MergeProjects implements Rule {

    @Override
    public Plan apply(Plan plan) {
        return Plans.rewrite(plan, node -> node instanceof Plan.Project project ? merge(project) : node);
    }

    private static Plan merge(Plan.Project outer) {
        List<Expression> values = outer.expressions();
        if (values.equals(outer.output()) && outer.output().equals(outer.input().output())) {
            return outer.input();
        }
        if (outer.input() instanceof Plan.Project inner) {
            Substitution inline = new Substitution(inner.output(), inner.expressions());
            if (values.stream().allMatch(inline::canApply) && !inline.repeatsWork(values)) {
                return merge(new Plan.Project(
                        inner.input(), values.stream().map(inline::apply).toList(), outer.output()));
            }
        }
        return outer;
    }
}
