package dev.skep.engine.exec;

import java.util.ArrayList;
import java.util.List;

/** The slices of all its inputs. */
public record UnionOperator(List<PhysicalPlan> inputs) implements PhysicalPlan {
    @Override
    public String describe() {
        return "Union";
    }

    @Override
    public List<Slice> start(Execution execution) {
        List<Slice> slices = new ArrayList<>();
        for (PhysicalPlan input : inputs) {
            slices.addAll(input.start(execution));
        }
        return slices;
    }
}
