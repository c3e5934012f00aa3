package dev.skep.engine.exec.exchange;

import dev.skep.engine.exec.Execution;
import dev.skep.engine.exec.PhysicalPlan;
import dev.skep.engine.exec.Streams;
import dev.skep.engine.expression.ExpressionPrinter;
import dev.skep.engine.expression.Projection;
import dev.skep.engine.plan.Plan;
import java.util.List;

/** Deals rows among tasks: by a hash of their keys or, with no keys, in turn. */
public record RepartitionOperator(PhysicalPlan input, Plan.Repartition node) implements PhysicalPlan {
    /** Where the number of tasks is left open, these buckets are packed into as many tasks as their size deserves. */
    private static final int OPEN_BUCKETS = 64;

    private static final int TASKS_PER_THREAD = 4;
    private static final long FEWEST_BYTES_PER_TASK = 1 << 20;

    @Override
    public List<PhysicalPlan> inputs() {
        return List.of(input);
    }

    @Override
    public String describe() {
        return "Repartition" + (node.tasks() > 0 ? " " + node.tasks() : "")
                + (node.keys().isEmpty() ? "" : " by " + ExpressionPrinter.print(node.keys()));
    }

    @Override
    public List<Slice> start(Execution execution) {
        int count = node.tasks() > 0 ? node.tasks() : Math.max(OPEN_BUCKETS, execution.threads());
        Buckets buckets = new Buckets(Streams.types(node.output()), count, execution);
        try (Execution stage = execution.newStage()) {
            buckets.deal(input.start(stage), () -> new Projection(node.keys(), node.output())::evaluate);
        }
        long deserved = Math.min(
                (long) TASKS_PER_THREAD * execution.threads(), 1 + buckets.byteCount() / FEWEST_BYTES_PER_TASK);
        return Streams.coalesce(buckets.slices(), node.tasks() > 0 ? count : (int) deserved);
    }
}
