package dev.skep.engine.exec;

import dev.skep.engine.vector.Batch;
import dev.skep.engine.vector.BatchStream;
import dev.skep.engine.vector.Vector;
import dev.skep.engine.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/** Merges sorted runs and drops their keys. Of equal rows, that of the earlier run comes first. */
final class RunMerger implements BatchStream {
    private final SortOrder order;
    private final List<BatchStream> streams = new ArrayList<>();
    private final PriorityQueue<Cursor> cursors;
    private final List<VectorBuilder> out;
    /** The only run that is left, whose batches pass as they are. */
    private @Nullable BatchStream lastRun;

    private static final class Cursor {
        final int run;
        Batch batch;
        int row;

        Cursor(int run, Batch batch) {
            this.run = run;
            this.batch = batch;
        }
    }

    RunMerger(List<PhysicalPlan.Slice> runs, SortOrder order) {
        this.order = order;
        out = order.types().subList(0, order.inputWidth()).stream()
                .map(VectorBuilder::of)
                .toList();
        cursors = new PriorityQueue<>((a, b) -> {
            int result = order.compare(a.batch, a.row, b.batch, b.row);
            return result != 0 ? result : Integer.compare(a.run, b.run);
        });
        for (PhysicalPlan.Slice run : runs) {
            BatchStream stream = run.open();
            streams.add(stream);
            Batch first = stream.next();
            if (first != null) {
                cursors.add(new Cursor(streams.size() - 1, first));
            }
        }
    }

    @Override
    public @Nullable Batch next() {
        if (cursors.size() == 1) {
            Cursor last = cursors.remove();
            lastRun = streams.get(last.run);
            return withoutKeys(last.batch).slice(last.row, last.batch.size() - last.row);
        }
        if (cursors.isEmpty()) {
            Batch batch = lastRun == null ? null : lastRun.next();
            return batch == null ? null : withoutKeys(batch);
        }
        out.forEach(VectorBuilder::reset);
        int size = 0;
        for (; size < Batch.TARGET_ROWS && cursors.size() > 1; size++) {
            Cursor least = cursors.remove();
            for (int i = 0; i < out.size(); i++) {
                out.get(i).append(least.batch.column(i), least.row);
            }
            advance(least);
        }
        return new Batch(out.stream().<Vector>map(VectorBuilder::build).toList(), size);
    }

    @Override
    public void close() {
        streams.forEach(BatchStream::close);
    }

    private void advance(Cursor cursor) {
        if (++cursor.row == cursor.batch.size()) {
            Batch next = streams.get(cursor.run).next();
            if (next == null) {
                return;
            }
            cursor.batch = next;
            cursor.row = 0;
        }
        cursors.add(cursor);
    }

    private Batch withoutKeys(Batch batch) {
        return new Batch(batch.columns().subList(0, order.inputWidth()), batch.size());
    }
}
