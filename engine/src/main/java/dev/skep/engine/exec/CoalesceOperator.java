package dev.skep.engine.exec;

import java.util.List;

/** Joins neighbouring slices until there are no more than {@code tasks}. */
public record CoalesceOperator(PhysicalPlan input, int tasks) implements PhysicalPlan {
    @Override
    public List<PhysicalPlan> inputs() {
        return List.of(input);
    }

    @Override
    public String describe() {
        return "Coalesce " + tasks;
    }

    @Override
    public List<Slice> start(Execution execution) {
        return Streams.coalesce(input.start(execution), tasks);
    }
}
