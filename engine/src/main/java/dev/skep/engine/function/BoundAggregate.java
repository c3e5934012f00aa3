package dev.skep.engine.function;

import dev.skep.connector.DataType;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;

/**
 * An aggregate function, chosen for its arguments. Two are equal if they compute the same.
 *
 * @param argumentTypes the types to which the caller must cast the arguments
 */
public record BoundAggregate(
        String name, EvalMode mode, List<DataType> argumentTypes, DataType type, Supplier<Accumulator> accumulators) {
    @Override
    public boolean equals(Object other) {
        return other instanceof BoundAggregate that
                && name.equals(that.name)
                && mode == that.mode
                && argumentTypes.equals(that.argumentTypes);
    }

    @Override
    public int hashCode() {
        return Objects.hash(name, argumentTypes);
    }
}
