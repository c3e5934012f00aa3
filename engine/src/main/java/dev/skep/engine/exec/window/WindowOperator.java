package dev.skep.engine.exec.window;

import dev.skep.engine.exec.Execution;
import dev.skep.engine.exec.PhysicalPlan;
import dev.skep.engine.exec.Streams;
import dev.skep.engine.expression.ExpressionPrinter;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.plan.WindowCall;
import dev.skep.engine.vector.Batch;
import dev.skep.engine.vector.BatchStream;
import dev.skep.engine.vector.Vector;
import java.util.ArrayList;
import java.util.List;

/** Computes window functions over slices that each hold whole partitions, one after another and in order. */
public record WindowOperator(PhysicalPlan input, Plan.Window node) implements PhysicalPlan {
    /** The plan that brings a window's input into that shape. */
    public static Plan arrangedInput(Plan.Window node) {
        if (node.partitionBy().isEmpty()) {
            Plan sorted = node.orderBy().isEmpty() ? node.input() : new Plan.Sort(node.input(), node.orderBy(), true);
            return new Plan.Repartition(sorted, List.of(), 1, true);
        }
        List<Plan.SortKey> keys = new ArrayList<>();
        node.partitionBy().forEach(key -> keys.add(new Plan.SortKey(key, false, true)));
        keys.addAll(node.orderBy());
        return new Plan.Sort(new Plan.Repartition(node.input(), node.partitionBy(), 0, false), keys, false);
    }

    @Override
    public List<PhysicalPlan> inputs() {
        return List.of(input);
    }

    @Override
    public String describe() {
        return "Window ["
                + ExpressionPrinter.print(
                        node.calls().stream().map(WindowCall::column).toList()) + "]";
    }

    @Override
    public List<Slice> start(Execution execution) {
        return Streams.bounded(input.start(execution).stream()
                .<Slice>map(slice -> () -> Streams.staged(execution, stage -> compute(slice, stage)))
                .toList());
    }

    private BatchStream compute(Slice slice, Execution execution) {
        WindowRows input = new WindowRows(node, slice, execution);
        List<WindowFunction> functions = node.calls().stream()
                .map(call -> function(call, input, execution))
                .toList();
        PagedRows.Cursor cursor = input.rows.newCursor();
        Places places = new Places();
        int width = node.input().output().size();
        return Streams.inChunks(0, input.rows.size(), input.rows.pageRows(), execution, (first, count) -> {
            places.advance(cursor.pageOf(first), input.partitions, input.peers);
            List<Vector> columns = new ArrayList<>(places.page.columns().subList(0, width));
            functions.forEach(function -> columns.add(function.evaluate(places)));
            return new Batch(columns, count);
        });
    }

    private WindowFunction function(WindowCall call, WindowRows input, Execution execution) {
        FrameEnd start = new FrameEnd(call.frame(), true, node.orderBy(), input);
        FrameEnd end = new FrameEnd(call.frame(), false, node.orderBy(), input);
        return switch (call.kind()) {
            case ROW_NUMBER, RANK, DENSE_RANK, PERCENT_RANK, CUME_DIST, NTILE -> new Ranking(call);
            case LAG, LEAD, NTH_VALUE -> new OtherRowValue(call, start, end, input);
            case AGGREGATE ->
                call.frame().start() == null
                        ? new GrowingAggregate(call, end, input)
                        : new SlidingAggregate(call, start, end, input, execution);
        };
    }
}
