package dev.skep.engine.exec.window;

import static java.util.Objects.requireNonNull;

import dev.skep.engine.exec.Execution;
import dev.skep.engine.function.Accumulator;
import dev.skep.engine.function.BoundAggregate;
import dev.skep.engine.plan.WindowCall;
import dev.skep.engine.vector.Batch;
import dev.skep.engine.vector.Vector;
import java.util.ArrayList;
import java.util.List;

/**
 * An aggregate over any frames, by a segment tree of states. A level is made when a frame is first wide enough to use
 * it. A frame takes its parts from left to right, so that aggregates which depend on order see it.
 */
final class SlidingAggregate implements WindowFunction {
    private static final int FAN_OUT = 16;
    private static final RangeFeed.Sink STATES = (accumulator, page, rows, groups, count) ->
            accumulator.merge(page.take(rows, count).columns(), groups, count);

    private final BoundAggregate function;
    private final FrameEnd frameStart;
    private final FrameEnd frameEnd;
    private final Execution execution;
    private final List<Level> levels = new ArrayList<>();

    /** The lowest level holds the rows, and each other a state for every {@link #FAN_OUT} nodes of the one below. */
    private record Level(PagedRows nodes, RangeFeed left, RangeFeed right) {
        Level(PagedRows nodes, RangeFeed.Sink sink) {
            this(nodes, new RangeFeed(nodes, sink), new RangeFeed(nodes, sink));
        }
    }

    SlidingAggregate(WindowCall call, FrameEnd frameStart, FrameEnd frameEnd, WindowRows input, Execution execution) {
        function = requireNonNull(call.aggregate());
        this.frameStart = frameStart;
        this.frameEnd = frameEnd;
        this.execution = execution;
        levels.add(new Level(input.rows, RangeFeed.arguments(call, input)));
    }

    @Override
    public Vector evaluate(Places places) {
        int[] starts = frameStart.find(places);
        int[] ends = frameEnd.find(places);
        int[] from = new int[places.size()];
        int[] to = new int[places.size()];
        int[] frameOfRow = new int[places.size()];
        int frames = 0;
        for (int i = 0; i < places.size(); i++) {
            if (i == 0 || starts[i] != starts[i - 1] || ends[i] != ends[i - 1]) {
                from[frames] = starts[i];
                to[frames++] = Math.max(starts[i], ends[i]);
            }
            frameOfRow[i] = frames - 1;
        }
        Accumulator accumulator = function.accumulators().get();
        accumulator.ensureGroups(frames);
        cover(0, from, to, frames, accumulator);
        return accumulator.results(0, frames).take(frameOfRow, places.size());
    }

    /** Adds each frame's ragged left end, then its whole blocks from the level above, then its ragged right end. */
    private void cover(int height, int[] from, int[] to, int frames, Accumulator accumulator) {
        if (height == levels.size()) {
            levels.add(above(levels.get(height - 1)));
        }
        Level level = levels.get(height);
        int[] innerFrom = new int[frames];
        int[] innerTo = new int[frames];
        int[] rightStarts = new int[frames];
        boolean anyInner = false;
        for (int frame = 0; frame < frames; frame++) {
            int leftEnd = Math.min(to[frame], (from[frame] + FAN_OUT - 1) / FAN_OUT * FAN_OUT);
            rightStarts[frame] = Math.max(leftEnd, to[frame] / FAN_OUT * FAN_OUT);
            innerFrom[frame] = leftEnd / FAN_OUT;
            innerTo[frame] = rightStarts[frame] / FAN_OUT;
            anyInner |= innerFrom[frame] < innerTo[frame];
            level.left.add(accumulator, from[frame], leftEnd, frame);
        }
        level.left.flush(accumulator);
        if (anyInner) {
            cover(height + 1, innerFrom, innerTo, frames, accumulator);
        }
        for (int frame = 0; frame < frames; frame++) {
            level.right.add(accumulator, rightStarts[frame], to[frame], frame);
        }
        level.right.flush(accumulator);
    }

    private Level above(Level below) {
        PagedRows nodes = new PagedRows(function.accumulators().get().stateTypes(), execution);
        int blocks = below.nodes.size() / FAN_OUT;
        for (int first = 0; first < blocks; first += PagedRows.PAGE_ROWS) {
            execution.checkRunning();
            int count = Math.min(PagedRows.PAGE_ROWS, blocks - first);
            Accumulator accumulator = function.accumulators().get();
            accumulator.ensureGroups(count);
            for (int i = 0; i < count; i++) {
                below.left.add(accumulator, (first + i) * FAN_OUT, (first + i + 1) * FAN_OUT, i);
            }
            below.left.flush(accumulator);
            nodes.append(new Batch(accumulator.states(0, count), count));
        }
        nodes.endPage();
        return new Level(nodes, STATES);
    }
}
