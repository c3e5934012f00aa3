package dev.skep.engine.exec;

import dev.skep.engine.vector.BatchStream;
import java.util.List;

/** A node of a plan that can run. Making one reads no rows and changes nothing. */
public interface PhysicalPlan {
    List<PhysicalPlan> inputs();

    /** This node's line in EXPLAIN. */
    String describe();

    /**
     * Runs the stages that must end first, such as a sort's input, and returns the slices of the output, in its
     * order. Each is the input of one task.
     */
    List<Slice> start(Execution execution);

    /** This plan for a consumer that drops the rows that a filter does, so that a scan may leave them out. */
    default PhysicalPlan within(KeyFilter filter) {
        return this;
    }

    /** A part of a plan's output. Slices run in parallel, and one that is opened again starts over. */
    interface Slice {
        BatchStream open();
    }
}
