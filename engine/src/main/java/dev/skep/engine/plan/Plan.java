package dev.skep.engine.plan;

import dev.skep.connector.Table;
import dev.skep.engine.expression.Expression;
import dev.skep.engine.expression.Expression.ColumnRef;
import dev.skep.engine.function.BoundAggregate;
import dev.skep.engine.vector.Batch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A node of a logical plan. Expressions refer to the output columns of its inputs by id. */
public sealed interface Plan {
    List<ColumnRef> output();

    List<Plan> inputs();

    sealed interface Source extends Plan {
        @Override
        default List<Plan> inputs() {
            return List.of();
        }
    }

    /** A node with one input, whose columns it passes on unless it says otherwise. */
    sealed interface Unary extends Plan {
        Plan input();

        @Override
        default List<Plan> inputs() {
            return List.of(input());
        }

        @Override
        default List<ColumnRef> output() {
            return input().output();
        }
    }

    /**
     * Reads the table's columns that {@code output} names.
     *
     * @param hints deterministic conditions on the output that a {@link Where} above tests too
     */
    record TableScan(String tableName, Table table, List<ColumnRef> output, List<Expression> hints) implements Source {}

    /** Rows in memory, such as VALUES or a JDBC batch. A SELECT with no FROM reads one row of no columns. */
    record Rows(List<ColumnRef> output, List<Batch> batches) implements Source {}

    /** The {@code range} table function; {@code slices} is 0 if the engine may choose. */
    record Range(ColumnRef id, long start, long end, long step, int slices) implements Source {
        @Override
        public List<ColumnRef> output() {
            return List.of(id);
        }
    }

    record Where(Plan input, Expression condition) implements Unary {}

    /** Output column {@code i} is expression {@code i}. One that is just a column may keep that column's id. */
    record Project(Plan input, List<Expression> expressions, List<ColumnRef> output) implements Unary {}

    /** The output is the keys, then the calls. With no keys there is exactly one row. */
    record Aggregate(Plan input, List<Expression> keys, List<AggregateCall> calls, List<ColumnRef> output)
            implements Unary {}

    record AggregateCall(
            BoundAggregate function,
            List<Expression> arguments,
            boolean distinct,
            @Nullable Expression filter) {}

    /** ORDER BY if {@code global}; else SORT BY, which sorts each task's rows apart. */
    record Sort(Plan input, List<SortKey> keys, boolean global) implements Unary {}

    record SortKey(Expression expression, boolean descending, boolean nullsFirst) {}

    /** {@code count} is {@code Long.MAX_VALUE} if there is only an offset. */
    record Limit(Plan input, long offset, long count) implements Unary {}

    /** UNION ALL. The inputs' columns match the output by position and have its types. */
    record Union(List<Plan> inputs, List<ColumnRef> output) implements Plan {}

    /**
     * DISTRIBUTE BY, or a hint that sets how rows are shared among tasks.
     *
     * @param keys rows that agree on these go to one task; with none, rows are dealt evenly
     * @param tasks how many tasks there are afterwards, or 0 if the engine may choose
     * @param onlyFewer for COALESCE, which joins whole tasks and moves no row between them
     */
    record Repartition(Plan input, List<Expression> keys, int tasks, boolean onlyFewer) implements Unary {}
}
