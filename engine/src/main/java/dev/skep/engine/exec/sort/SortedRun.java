package dev.skep.engine.exec.sort;

import dev.skep.engine.exec.PhysicalPlan.Slice;
import dev.skep.engine.vector.Batch;
import dev.skep.engine.vector.BatchStream;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Sorted rows in pages, wherever they lie.
 *
 * @param fences the first row of every so many pages
 * @param fromPage gives the pages from a given one on
 */
record SortedRun(int size, Batch fences, int pagesPerFence, IntFunction<Slice> fromPage) {
    /** The rows from bound {@code part - 1} until bound {@code part}, where there are such bounds. */
    BatchStream range(SortOrder order, Batch bounds, int part) {
        int firstFence = part == 0 ? 0 : Math.max(0, order.search(fences, 0, bounds, part - 1, true) - 1);
        BatchStream pages = fromPage.apply(firstFence * pagesPerFence).open();
        return new BatchStream() {
            private boolean ended;

            @Override
            public @Nullable Batch next() {
                while (!ended) {
                    Batch page = pages.next();
                    if (page == null) {
                        break;
                    }
                    int from = part == 0 ? 0 : order.search(page, 0, bounds, part - 1, true);
                    int to = part == bounds.size() ? page.size() : order.search(page, from, bounds, part, true);
                    ended = to < page.size();
                    if (from < to) {
                        return page.slice(from, to - from);
                    }
                }
                return null;
            }
        };
    }
}
