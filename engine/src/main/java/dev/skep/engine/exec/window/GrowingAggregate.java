package dev.skep.engine.exec.window;

import static java.util.Objects.requireNonNull;

import dev.skep.engine.function.Accumulator;
import dev.skep.engine.function.BoundAggregate;
import dev.skep.engine.plan.WindowCall;
import dev.skep.engine.vector.Vector;
import dev.skep.engine.vector.VectorBuilder;
import org.jspecify.annotations.Nullable;

/** An aggregate over frames that start with their partition. Each row is added once, and each frame computed once. */
final class GrowingAggregate implements WindowFunction {
    /** An accumulator serves one partition after another, each as a group, until it has grown this large. */
    private static final long MOST_BYTES = 1 << 16;

    private final BoundAggregate function;
    private final FrameEnd frameEnd;
    private final RangeFeed feed;
    private final VectorBuilder results;
    private final int[] resultOfRow = new int[PagedRows.PAGE_ROWS];
    private Accumulator accumulator;
    private int group = -1;
    private int added;
    private @Nullable Vector result;

    GrowingAggregate(WindowCall call, FrameEnd frameEnd, WindowRows input) {
        function = requireNonNull(call.aggregate());
        this.frameEnd = frameEnd;
        feed = new RangeFeed(input.rows, RangeFeed.arguments(call, input));
        results = VectorBuilder.of(function.type());
        accumulator = function.accumulators().get();
    }

    @Override
    public Vector evaluate(Places places) {
        int[] ends = frameEnd.find(places);
        results.reset();
        for (int i = 0; i < places.size(); i++) {
            if (places.first + i == places.partitionStarts[i]) {
                startPartition(places.partitionStarts[i]);
            }
            if (result == null || ends[i] > added) {
                feed.add(accumulator, added, ends[i], group);
                feed.flush(accumulator);
                added = ends[i];
                result = accumulator.results(group, 1);
                results.append(result, 0);
            } else if (i == 0) {
                results.append(result, 0);
            }
            resultOfRow[i] = results.size() - 1;
        }
        return results.build().take(resultOfRow, places.size());
    }

    private void startPartition(int start) {
        if (accumulator.retainedBytes() > MOST_BYTES || group == PagedRows.PAGE_ROWS) {
            accumulator = function.accumulators().get();
            group = -1;
        }
        accumulator.ensureGroups(++group + 1);
        added = start;
        result = null;
    }
}
