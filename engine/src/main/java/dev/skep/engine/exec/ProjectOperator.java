package dev.skep.engine.exec;

import dev.skep.engine.expression.ExpressionPrinter;
import dev.skep.engine.expression.Projection;
import dev.skep.engine.plan.Plan;
import java.util.List;

/** Computes columns. */
record ProjectOperator(PhysicalPlan input, Plan.Project node) implements PhysicalPlan {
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
        return Streams.mapEach(
                input.start(execution),
                () -> new Projection(node.expressions(), node.input().output())::evaluate);
    }
}
