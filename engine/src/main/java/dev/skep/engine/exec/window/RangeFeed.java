package dev.skep.engine.exec.window;

import dev.skep.engine.function.Accumulator;
import dev.skep.engine.plan.WindowCall;
import dev.skep.engine.vector.Batch;
import dev.skep.engine.vector.Vector;
import java.util.ArrayList;
import java.util.List;

/** Adds ranges of paged rows to the groups of an accumulator, in the order given, many ranges with one call. */
final class RangeFeed {
    /** Takes some rows of a page. It may change the arrays. */
    interface Sink {
        void add(Accumulator accumulator, Batch page, int[] rows, int[] groups, int count);
    }

    private final PagedRows.Cursor cursor;
    private final Sink sink;
    private final int[] rows = new int[Batch.TARGET_ROWS];
    private final int[] groups = new int[Batch.TARGET_ROWS];
    private int pageStart;
    private int count;

    RangeFeed(PagedRows source, Sink sink) {
        cursor = source.newCursor();
        this.sink = sink;
    }

    /** Adds the arguments of the rows that pass the call's FILTER. */
    static Sink arguments(WindowCall call, WindowRows input) {
        List<Integer> arguments = input.positionsOfArguments(call);
        int filter = WindowRows.isFiltered(call) ? input.positionOf(call.filter()) : -1;
        return (accumulator, page, rows, groups, count) -> {
            int kept = filter < 0 ? count : keepTrue(page.column(filter), rows, groups, count);
            if (kept > 0) {
                List<Vector> values = new ArrayList<>(arguments.size());
                for (int position : arguments) {
                    values.add(page.column(position).take(rows, kept));
                }
                accumulator.add(values, groups, kept);
            }
        };
    }

    /** The rows reach the accumulator by the next {@link #flush} at the latest. */
    void add(Accumulator accumulator, int from, int to, int group) {
        for (int row = from; row < to; row++) {
            int offset = cursor.offset(row);
            if (count == rows.length || row - offset != pageStart) {
                flush(accumulator);
                pageStart = row - offset;
            }
            rows[count] = offset;
            groups[count++] = group;
        }
    }

    void flush(Accumulator accumulator) {
        if (count > 0) {
            sink.add(accumulator, cursor.pageOf(pageStart), rows, groups, count);
            count = 0;
        }
    }

    private static int keepTrue(Vector truths, int[] rows, int[] groups, int count) {
        int kept = 0;
        for (int i = 0; i < count; i++) {
            if (!truths.isNull(rows[i]) && truths.getLong(rows[i]) != 0) {
                rows[kept] = rows[i];
                groups[kept++] = groups[i];
            }
        }
        return kept;
    }
}
