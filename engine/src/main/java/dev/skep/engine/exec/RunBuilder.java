package dev.skep.engine.exec;

import dev.skep.engine.expression.Projection;
import dev.skep.engine.memory.MemoryBudget.Reservation;
import dev.skep.engine.vector.Batch;
import dev.skep.engine.vector.RowBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sorts one task's rows into runs of bounded size. A run is a slice, so a merge does not know where it lies. */
final class RunBuilder {
    private static final int MOST_ROWS = 1 << 20;
    private static final long MOST_BYTES = 64 << 20;

    private final SortOrder order;
    private final long limit;
    private final Execution execution;
    private final Projection withKeys;
    private final Reservation reservation;
    private final List<PhysicalPlan.Slice> runs = new ArrayList<>();
    private RowBuffer buffer;
    private long runBytes;
    /** Under a limit: a row that no later one is wanted unless it precedes. */
    private @Nullable Batch cutOff;

    RunBuilder(SortOrder order, long limit, Execution execution) {
        this.order = order;
        this.limit = limit;
        this.execution = execution;
        withKeys = order.newProjection();
        buffer = new RowBuffer(order.types());
        reservation = execution.memory().newReservation();
        execution.onClose(reservation::close);
    }

    void add(Batch batch) {
        Batch rows = withKeys.evaluate(batch);
        buffer.append(cutOff == null ? rows : before(cutOff, rows));
        if (buffer.size() / 2 >= Math.max(limit, Batch.TARGET_ROWS)) {
            keepFirstRows();
        } else if (buffer.size() >= MOST_ROWS || buffer.retainedBytes() >= MOST_BYTES) {
            endRun();
        }
        reservation.resize(runBytes + buffer.retainedBytes());
    }

    List<PhysicalPlan.Slice> finish() {
        endRun();
        reservation.resize(runBytes);
        return runs;
    }

    void release() {
        reservation.close();
    }

    private Batch before(Batch bound, Batch rows) {
        int[] kept = new int[rows.size()];
        int count = 0;
        for (int row = 0; row < rows.size(); row++) {
            kept[count] = row;
            count += order.compare(rows, row, bound, 0) < 0 ? 1 : 0;
        }
        return rows.take(kept, count);
    }

    private void keepFirstRows() {
        Batch rows = takeBuffered();
        Batch first = rows.take(order.sort(rows), (int) limit);
        buffer.append(first);
        cutOff = first.slice(first.size() - 1, 1).copy();
    }

    private void endRun() {
        runBytes += buffer.retainedBytes() + (long) Integer.BYTES * buffer.size();
        Batch rows = takeBuffered();
        int[] positions = order.sort(rows);
        int size = (int) Math.min(limit, rows.size());
        runs.add(() -> Streams.inChunks(
                size,
                execution,
                (first, count) -> rows.take(Arrays.copyOfRange(positions, first, first + count), count)));
    }

    private Batch takeBuffered() {
        Batch rows = buffer.build();
        buffer = new RowBuffer(order.types());
        return rows;
    }
}
