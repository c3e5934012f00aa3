package dev.skep.engine.exec;

import dev.skep.engine.expression.Expression.ColumnRef;
import dev.skep.engine.expression.ExpressionPrinter;
import dev.skep.engine.expression.Portions;
import dev.skep.engine.expression.Projection;
import dev.skep.engine.expression.RowSelector;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.vector.Batch;
import dev.skep.engine.vector.Gatherer;
import java.util.List;

/**
 * Keeps the rows for which a condition is true.
 *
 * @param output those of the input's columns that are wanted
 */
public record FilterOperator(PhysicalPlan input, Plan.Where node, List<ColumnRef> output) implements PhysicalPlan {
    @Override
    public List<PhysicalPlan> inputs() {
        return List.of(input);
    }

    @Override
    public String describe() {
        return "Filter " + ExpressionPrinter.print(node.condition());
    }

    @Override
    public PhysicalPlan within(KeyFilter filter) {
        return new FilterOperator(input.within(filter), node, output);
    }

    @Override
    public List<Slice> start(Execution execution) {
        List<ColumnRef> layout = node.input().output();
        return Streams.flatMapEach(input.start(execution), () -> {
            Portions portions = new Portions();
            RowSelector selector = new RowSelector(node.condition(), layout, portions);
            Projection wanted = new Projection(output, layout);
            Gatherer gatherer = new Gatherer(output.size());
            return whole -> portions.map(whole, batch -> {
                int count = selector.select(batch);
                Batch columns = wanted.evaluate(batch);
                return count == batch.size() ? columns : gatherer.take(columns, selector.rows(), count);
            });
        });
    }
}
