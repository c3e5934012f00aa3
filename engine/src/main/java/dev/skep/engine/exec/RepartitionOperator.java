package dev.skep.engine.exec;

import dev.skep.connector.DataType;
import dev.skep.engine.exec.exchange.GroupedRows;
import dev.skep.engine.expression.Expression;
import dev.skep.engine.expression.ExpressionPrinter;
import dev.skep.engine.expression.Projection;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.vector.Batch;
import dev.skep.engine.vector.LongVector;
import dev.skep.engine.vector.RowHash;
import dev.skep.engine.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Deals rows among tasks: by a hash of their keys or, with no keys, in turn. */
record RepartitionOperator(PhysicalPlan input, Plan.Repartition node) implements PhysicalPlan {
    /** Where the number of tasks is left open, these buckets are packed into as many tasks as their size deserves. */
    private static final int OPEN_BUCKETS = 64;

    @Override
    public List<PhysicalPlan> inputs() {
        return List.of(input);
    }

    @Override
    public String describe() {
        return "Repartition" + (node.tasks() > 0 ? " " + node.tasks() : "")
                + (node.keys().isEmpty() ? "" : " by " + ExpressionPrinter.print(node.keys()));
    }

    @Override
    public List<Slice> start(Execution execution) {
        int width = node.output().size();
        List<DataType> types = Stream.concat(node.output().stream().map(Expression::type), Stream.of(DataType.INT))
                .toList();
        GroupedRows rows = new GroupedRows(types, List.of(width), execution.memory());
        execution.onClose(rows::close);
        rows.addAll(
                Streams.mapEach(input.start(execution), () -> new Dealer(node)), GroupedRows.KeyCheck.NONE, execution);
        List<Slice> slices =
                node.tasks() > 0 ? rows.slicePerGroup(execution) : rows.balancedSlices(Long.MAX_VALUE, execution);
        return Streams.mapEach(slices, () -> batch -> new Batch(batch.columns().subList(0, width), batch.size()));
    }

    /** Adds each row's bucket as a last column. */
    private static final class Dealer implements UnaryOperator<Batch> {
        private final Projection keys;
        private final int bucketCount;
        private long[] buckets = {};
        private long dealt;

        Dealer(Plan.Repartition node) {
            keys = new Projection(node.keys(), node.output());
            bucketCount = node.tasks() > 0 ? node.tasks() : OPEN_BUCKETS;
        }

        @Override
        public Batch apply(Batch batch) {
            if (buckets.length < batch.size()) {
                buckets = new long[batch.size()];
            }
            List<Vector> values = keys.evaluate(batch).columns();
            if (!values.isEmpty()) {
                RowHash.hash(values, batch.size(), buckets);
            }
            for (int row = 0; row < batch.size(); row++) {
                buckets[row] = Math.floorMod(values.isEmpty() ? dealt++ : buckets[row], bucketCount);
            }
            List<Vector> columns = new ArrayList<>(batch.columns());
            columns.add(new LongVector(DataType.INT, batch.size(), buckets, null));
            return new Batch(columns, batch.size());
        }
    }
}
