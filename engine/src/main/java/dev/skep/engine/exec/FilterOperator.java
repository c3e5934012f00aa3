package dev.skep.engine.exec;

import dev.skep.engine.expression.ExpressionPrinter;
import dev.skep.engine.expression.RowSelector;
import dev.skep.engine.plan.Plan;
import java.util.List;

/** Keeps the rows for which a condition is true. */
record FilterOperator(PhysicalPlan input, Plan.Where node) implements PhysicalPlan {
    @Override
    public List<PhysicalPlan> inputs() {
        return List.of(input);
    }

    @Override
    public String describe() {
        return "Filter " + ExpressionPrinter.print(node.condition());
    }

    @Override
    public PhysicalPlan within(KeyRange range) {
        return new FilterOperator(input.within(range), node);
    }

    @Override
    public List<Slice> start(Execution execution) {
        return Streams.mapEach(
                input.start(execution),
                () -> new RowSelector(node.condition(), node.input().output())::filter);
    }
}
