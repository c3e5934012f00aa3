package dev.skep.engine.plan;

import dev.skep.connector.DataType;
import dev.skep.engine.expression.Expression;
import dev.skep.engine.expression.Expression.ColumnRef;
import dev.skep.engine.function.BoundAggregate;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One window function.
 *
 * @param aggregate set for AGGREGATE alone, which includes first_value and last_value
 * @param filter an aggregate's FILTER, or the literal TRUE
 * @param ignoreNulls for LAG, LEAD and NTH_VALUE
 */
public record WindowCall(
        ColumnRef column,
        Kind kind,
        @Nullable BoundAggregate aggregate,
        List<Expression> arguments,
        Expression filter,
        boolean ignoreNulls,
        Frame frame) {

    /** Counts and offsets among the arguments are INT literals. Only NTH_VALUE and AGGREGATE use their frame. */
    public enum Kind {
        ROW_NUMBER,
        RANK,
        DENSE_RANK,
        PERCENT_RANK,
        CUME_DIST,
        /** Takes the number of buckets. */
        NTILE,
        /** Takes the value, the offset and the default, as does LEAD. */
        LAG,
        LEAD,
        /** Takes the value and its place, from 1. */
        NTH_VALUE,
        AGGREGATE
    }

    /**
     * Both ends are included, and an absent one is unbounded. With ROWS, an end is a BIGINT literal: the offset from the
     * current row, negative if it precedes. With RANGE it is {@link #PEERS}, or else an expression that gives, for the
     * current row, the value of the only sort key at which the frame ends; it has that key's type.
     */
    public record Frame(
            boolean range,
            @Nullable Expression start,
            @Nullable Expression end) {
        /** RANGE's CURRENT ROW. */
        public static final Expression PEERS = new Expression.Literal(DataType.VOID, null);
    }

    WindowCall mapExpressions(UnaryOperator<Expression> mapping) {
        return new WindowCall(
                column,
                kind,
                aggregate,
                arguments.stream().map(mapping).toList(),
                mapping.apply(filter),
                ignoreNulls,
                new Frame(
                        frame.range,
                        frame.start == null ? null : mapping.apply(frame.start),
                        frame.end == null ? null : mapping.apply(frame.end)));
    }
}
