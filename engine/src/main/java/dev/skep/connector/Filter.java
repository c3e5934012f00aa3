package dev.skep.connector;

import java.util.BitSet;
import java.util.List;
import java.util.function.Function;

/** A condition on a table's columns. Values have the column's type, as the Java class that its kind names. */
public sealed interface Filter {
    enum Operator {
        EQUAL,
        NOT_EQUAL,
        LESS,
        LESS_OR_EQUAL,
        GREATER,
        GREATER_OR_EQUAL
    }

    record Comparison(String column, Operator operator, Object value) implements Filter {}

    record OneOf(String column, List<Object> values) implements Filter {}

    record IsNull(String column) implements Filter {}

    record IsNotNull(String column) implements Filter {}

    record AllOf(List<Filter> filters) implements Filter {}

    record AnyOf(List<Filter> filters) implements Filter {}

    /**
     * Any condition, which the engine evaluates on request: for a table that knows some columns' values before it
     * reads, such as those of its partitions.
     *
     * @param matchingRows takes a batch that holds {@code columns} and finds the rows where the condition is true
     */
    record Computed(List<String> columns, Function<RowBatch, BitSet> matchingRows) implements Filter {}
}
