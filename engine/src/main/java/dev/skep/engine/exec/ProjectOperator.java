package dev.skep.engine.exec;

import dev.skep.engine.expression.Expression;
import dev.skep.engine.expression.ExpressionPrinter;
import dev.skep.engine.expression.Portions;
import dev.skep.engine.expression.Projection;
import dev.skep.engine.plan.Plan;
import java.util.List;

/** Computes columns. */
public record ProjectOperator(PhysicalPlan input, Plan.Project node) implements PhysicalPlan {
    @Override
    public List<PhysicalPlan> inputs() {
        return List.of(input);
    }

    @Override
    public String describe() {
        return "Project [" + ExpressionPrinter.print(node.expressions()) + "]";
    }

    @Override
    public PhysicalPlan within(KeyFilter filter) {
        return new ProjectOperator(
                filter.below(node.output(), node.expressions())
                        .map(input::within)
                        .orElse(input),
                node);
    }

    @Override
    public List<Slice> start(Execution execution) {
        // A constant or a repeated column costs nothing here, and its full size to whoever copies it.
        return Streams.bounded(computing(node.expressions(), node.input().output(), input.start(execution)));
    }

    static List<Slice> computing(List<Expression> expressions, List<Expression.ColumnRef> layout, List<Slice> slices) {
        return Streams.flatMapEach(slices, () -> {
            Portions portions = new Portions();
            Projection projection = new Projection(expressions, layout, portions);
            return batch -> portions.map(batch, projection::evaluate);
        });
    }
}
