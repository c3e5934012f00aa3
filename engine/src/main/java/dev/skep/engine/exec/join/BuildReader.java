package dev.skep.engine.exec.join;

import dev.skep.engine.exec.Attempts;
import dev.skep.engine.exec.Execution;
import dev.skep.engine.exec.PhysicalPlan.Slice;
import dev.skep.engine.exec.Streams;
import dev.skep.engine.memory.MemoryBudget;
import dev.skep.engine.vector.Batch;
import dev.skep.engine.vector.BatchStream;
import dev.skep.engine.vector.RowPile;
import java.util.List;

/** Reads a build side into memory, in parallel, and gives up as soon as it proves too large. */
final class BuildReader {
    private final JoinSpec spec;
    private final MemoryBudget.Reservation reservation;
    private final Execution execution;
    private long bytes;
    private boolean refused;

    BuildReader(JoinSpec spec, MemoryBudget.Reservation reservation, Execution execution) {
        this.spec = spec;
        this.reservation = reservation;
        this.execution = execution;
    }

    /** Returns whether all rows are now in the pile. If not, none is, and the reservation is empty. */
    boolean read(List<Slice> slices, RowPile into) {
        List<Slice> shares = Streams.coalesce(slices, execution.threads());
        List<RowPile> piles =
                execution.runTasks(shares.size(), task -> Attempts.run(execution, attempt -> read(shares.get(task))));
        if (!grow(0)) {
            reservation.close();
            return false;
        }
        piles.forEach(into::takeAll);
        return true;
    }

    private RowPile read(Slice slice) {
        RowPile rows = new RowPile(spec.build.types());
        try (BatchStream batches = slice.open()) {
            for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
                long before = JoinTable.bytesFor(rows);
                rows.append(batch);
                if (!grow(JoinTable.bytesFor(rows) - before)) {
                    break;
                }
            }
            return rows;
        } catch (RuntimeException e) {
            grow(-JoinTable.bytesFor(rows));
            throw e;
        }
    }

    /** A table stays while the operators above it run, so it leaves them a part of the budget. */
    private synchronized boolean grow(long more) {
        bytes += more;
        refused = refused
                || bytes > Math.min(JoinTable.MOST_BYTES, execution.memory().limit() / 4 * 3)
                || !execution.tryHold(reservation, bytes);
        return !refused;
    }
}
