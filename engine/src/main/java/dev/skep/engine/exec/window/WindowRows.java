package dev.skep.engine.exec.window;

import dev.skep.connector.DataType;
import dev.skep.engine.exec.Execution;
import dev.skep.engine.exec.PhysicalPlan;
import dev.skep.engine.exec.Streams;
import dev.skep.engine.expression.Expression;
import dev.skep.engine.expression.Projection;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.plan.WindowCall;
import dev.skep.engine.vector.Batch;
import dev.skep.engine.vector.Ordering;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One task's sorted rows: the input's columns, then all else that the calls read, with the bounds of their ranges. */
final class WindowRows {
    final PagedRows rows;
    final BitSet partitions = new BitSet();
    final BitSet peers = new BitSet();

    private final List<Expression> columns;
    private final int[] partitionKeys;
    private final int[] orderKeys;
    private @Nullable Batch lastRow;

    WindowRows(Plan.Window node, PhysicalPlan.Slice input, Execution execution) {
        columns = new ArrayList<>(node.input().output());
        partitionKeys = node.partitionBy().stream().mapToInt(this::add).toArray();
        orderKeys =
                node.orderBy().stream().mapToInt(key -> add(key.expression())).toArray();
        for (WindowCall call : node.calls()) {
            arguments(call).forEach(this::add);
            if (isFiltered(call)) {
                add(call.filter());
            }
            Stream.of(call.frame().start(), call.frame().end())
                    .filter(end -> call.frame().range() && end != null && !end.equals(WindowCall.Frame.PEERS))
                    .forEach(this::add);
        }
        rows = new PagedRows(Streams.types(columns), execution);
        Projection projection = new Projection(columns, node.input().output());
        Streams.drain(input, batch -> append(projection.evaluate(batch)));
        rows.endPage();
        partitions.set(rows.size());
        peers.set(rows.size());
    }

    static boolean isFiltered(WindowCall call) {
        return !call.filter().equals(new Expression.Literal(DataType.BOOLEAN, true));
    }

    int positionOf(Expression expression) {
        return columns.indexOf(expression);
    }

    List<Integer> positionsOfArguments(WindowCall call) {
        return arguments(call).stream().map(this::positionOf).toList();
    }

    /** An argument is not computed for the rows that FILTER drops, for which it might fail. */
    private static List<Expression> arguments(WindowCall call) {
        return call.arguments().stream()
                .map(argument -> isFiltered(call)
                        ? new Expression.Case(
                                List.of(call.filter(), argument, new Expression.Literal(argument.type(), null)))
                        : argument)
                .toList();
    }

    private int add(Expression expression) {
        if (!columns.contains(expression)) {
            columns.add(expression);
        }
        return positionOf(expression);
    }

    private void append(Batch batch) {
        int first = rows.size();
        rows.append(batch);
        for (int row = 0; row < batch.size(); row++) {
            Batch before = row == 0 ? lastRow : batch;
            int beforeRow = Math.max(0, row - 1);
            if (before == null || differ(partitionKeys, before, beforeRow, batch, row)) {
                partitions.set(first + row);
                peers.set(first + row);
            } else if (differ(orderKeys, before, beforeRow, batch, row)) {
                peers.set(first + row);
            }
        }
        lastRow = batch.slice(batch.size() - 1, 1).copy();
    }

    private static boolean differ(int[] keys, Batch left, int leftRow, Batch right, int rightRow) {
        for (int key : keys) {
            if (Ordering.compare(left.column(key), leftRow, right.column(key), rightRow) != 0) {
                return true;
            }
        }
        return false;
    }
}
