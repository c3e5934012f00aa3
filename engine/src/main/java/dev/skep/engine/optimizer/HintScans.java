package dev.skep.engine.optimizer;

import dev.skep.engine.expression.Expression;
import dev.skep.engine.expression.Expressions;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.plan.Plans;
import java.util.List;

/** Tells a scan of the filter just above it, so that it may skip partitions, files and row groups. */
final class HintScans implements Rule {

    @Override
    public Plan apply(Plan plan) {
        return Plans.rewrite(plan, node -> {
            if (!(node instanceof Plan.Where where && where.input() instanceof Plan.TableScan scan)) {
                return node;
            }
            List<Expression> hints = Expressions.conjuncts(where.condition()).stream()
                    .filter(term -> Expressions.isDeterministic(term) && !Expressions.isConstant(term))
                    .toList();
            return new Plan.Where(
                    new Plan.TableScan(scan.tableName(), scan.table(), scan.output(), hints), where.condition());
        });
    }
}
