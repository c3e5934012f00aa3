package dev.skep.engine.exec.sort;

import dev.skep.engine.vector.Batch;
import dev.skep.engine.vector.BatchStream;
import dev.skep.engine.vector.RowBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Merges sorted runs and drops their keys. Of equal rows, that of the earlier run comes first. It works a batch at a
 * time: the rows of all current pages, up to the end of the page that ends first, are sorted together.
 */
final class RunMerger implements BatchStream {
    private final SortOrder order;
    private final List<Cursor> cursors = new ArrayList<>();
    private final RowBuffer merged;
    private long mergedBytes;

    private static final class Cursor {
        final BatchStream pages;
        Batch page = new Batch(List.of(), 0);
        int row;
        long bytesPerRow;

        Cursor(BatchStream pages) {
            this.pages = pages;
        }

        boolean hasRows() {
            Batch next = row < page.size() ? page : pages.next();
            if (next != null && row == page.size()) {
                page = next;
                bytesPerRow = next.estimatedBytes() / next.size();
                row = 0;
            }
            return next != null;
        }

        int lastRow() {
            return page.size() - 1;
        }
    }

    RunMerger(List<BatchStream> runs, SortOrder order) {
        this.order = order;
        merged = new RowBuffer(order.types());
        runs.forEach(run -> cursors.add(new Cursor(run)));
    }

    @Override
    public @Nullable Batch next() {
        cursors.removeIf(cursor -> !cursor.hasRows());
        if (cursors.size() == 1) {
            Cursor only = cursors.get(0);
            int from = only.row;
            only.row = only.page.size();
            return order.withoutKeys(only.page).slice(from, only.row - from);
        }
        mergedBytes = 0;
        while (!cursors.isEmpty() && !merged.isFull() && mergedBytes < Batch.TARGET_BYTES) {
            takeUpToFirstEnd();
            cursors.removeIf(cursor -> !cursor.hasRows());
        }
        Batch rows = merged.build();
        return rows.size() == 0 ? null : order.withoutKeys(rows).take(order.sort(rows), rows.size());
    }

    private void takeUpToFirstEnd() {
        int first = 0;
        for (int i = 1; i < cursors.size(); i++) {
            Cursor cursor = cursors.get(i);
            Cursor least = cursors.get(first);
            if (order.compare(cursor.page, cursor.lastRow(), least.page, least.lastRow()) < 0) {
                first = i;
            }
        }
        Cursor bound = cursors.get(first);
        for (int i = 0; i < cursors.size(); i++) {
            Cursor cursor = cursors.get(i);
            int end = order.search(cursor.page, cursor.row, bound.page, bound.lastRow(), i > first);
            if (end > cursor.row) {
                merged.append(cursor.page, cursor.row, end - cursor.row);
                mergedBytes += cursor.bytesPerRow * (end - cursor.row);
                cursor.row = end;
            }
        }
    }
}
