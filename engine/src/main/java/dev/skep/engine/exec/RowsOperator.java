package dev.skep.engine.exec;

import dev.skep.engine.expression.ExpressionPrinter;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.vector.Batch;
import dev.skep.engine.vector.BatchStream;
import java.util.List;

/** Rows that are in memory already, as one slice. */
public record RowsOperator(Plan.Rows node) implements PhysicalPlan {
    @Override
    public List<PhysicalPlan> inputs() {
        return List.of();
    }

    @Override
    public String describe() {
        return "Rows [" + ExpressionPrinter.print(node.output()) + "], "
                + node.batches().stream().mapToLong(Batch::size).sum() + " rows";
    }

    @Override
    public List<Slice> start(Execution execution) {
        return Streams.bounded(List.of(() -> {
            BatchStream batches = BatchStream.of(node.batches());
            return () -> {
                execution.checkRunning();
                return batches.next();
            };
        }));
    }
}
