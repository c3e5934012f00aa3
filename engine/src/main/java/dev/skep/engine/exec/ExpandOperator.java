package dev.skep.engine.exec;

import dev.skep.engine.expression.Projection;
import dev.skep.engine.plan.Plan;
import java.util.Iterator;
import java.util.List;

/** Gives each batch once for each projection. */
public record ExpandOperator(PhysicalPlan input, Plan.Expand node) implements PhysicalPlan {
    @Override
    public List<PhysicalPlan> inputs() {
        return List.of(input);
    }

    @Override
    public String describe() {
        return "Expand " + node.projections().size() + " times";
    }

    @Override
    public List<Slice> start(Execution execution) {
        return Streams.flatMapEach(input.start(execution), () -> {
            List<Projection> projections = node.projections().stream()
                    .map(row -> new Projection(row, node.input().output()))
                    .toList();
            return batch -> {
                Iterator<Projection> rest = projections.iterator();
                return () -> rest.hasNext() ? rest.next().evaluate(batch) : null;
            };
        });
    }
}
