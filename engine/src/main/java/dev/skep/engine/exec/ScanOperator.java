package dev.skep.engine.exec;

import dev.skep.connector.BatchReader;
import dev.skep.connector.Field;
import dev.skep.connector.Filter;
import dev.skep.connector.RowBatch;
import dev.skep.connector.Scan;
import dev.skep.connector.ScanRequest;
import dev.skep.connector.Split;
import dev.skep.engine.error.Condition;
import dev.skep.engine.expression.ExpressionPrinter;
import dev.skep.engine.memory.MemoryBudget;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.vector.Batch;
import dev.skep.engine.vector.BatchStream;
import dev.skep.engine.vector.LazyBatchBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a table, with a slice for each of its splits. */
public record ScanOperator(Plan.TableScan node, List<KeyFilter> joinFilters) implements PhysicalPlan {
    private static final int BUFFER_BYTES = 64 << 10;
    private static final int BATCHES_HELD = 3;

    @Override
    public List<PhysicalPlan> inputs() {
        return List.of();
    }

    @Override
    public String describe() {
        return "Scan " + node.tableName() + " [" + ExpressionPrinter.print(node.output()) + "]"
                + (node.hints().isEmpty() ? "" : ", pushed filters [" + ExpressionPrinter.print(node.hints()) + "]");
    }

    @Override
    public PhysicalPlan within(KeyFilter filter) {
        return node.output().contains(filter.column())
                ? new ScanOperator(
                        node,
                        Stream.concat(Stream.of(filter), joinFilters.stream()).toList())
                : this;
    }

    @Override
    public List<Slice> start(Execution execution) {
        List<Field> columns = node.output().stream()
                .map(column -> new Field(column.name(), column.type()))
                .toList();
        List<Filter> filters = new ArrayList<>(ScanFilters.of(node.hints()));
        joinFilters.forEach(filter -> filters.addAll(filter.forConnector()));
        Scan scan = node.table().newScan(new ScanRequest(columns, filters, execution.threads()));
        List<Slice> slices = new ArrayList<>();
        for (Split split : scan.splits()) {
            slices.add(() -> new Reader(
                    split.open(new LazyBatchBuilder(columns)),
                    node,
                    execution,
                    execution.memory().newReservation()));
        }
        return Streams.bounded(
                joinFilters.isEmpty()
                        ? slices
                        : Streams.mapEach(slices, () -> new KeySieve(joinFilters, node.output())));
    }

    private record Reader(
            BatchReader reader, Plan.TableScan node, Execution execution, MemoryBudget.Reservation buffers)
            implements BatchStream {
        @Override
        public @Nullable Batch next() {
            while (true) {
                execution.checkRunning();
                RowBatch rows = reader.next();
                if (rows == null) {
                    return null;
                }
                if (!(rows instanceof Batch batch)
                        || batch.columnCount() != node.output().size()) {
                    throw Condition.INTERNAL_ERROR.error("The connector of " + node.tableName()
                            + " returned a batch that did not come from the BatchBuilder it was given.");
                }
                if (batch.size() > 0) {
                    // A reader that does not say what it holds is taken to hold a few batches.
                    long held = reader instanceof BatchStream files ? files.heldBytes() : 0;
                    if (held > buffers.bytes() || buffers.bytes() == 0) {
                        buffers.resize(
                                held > 0
                                        ? held
                                        : BUFFER_BYTES
                                                + BATCHES_HELD * Math.min(Batch.TARGET_BYTES, batch.estimatedBytes()));
                    }
                    return batch;
                }
            }
        }

        @Override
        public void close() {
            try (buffers) {
                reader.close();
            }
        }
    }
}
