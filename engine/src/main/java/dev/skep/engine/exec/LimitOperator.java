package dev.skep.engine.exec;

import dev.skep.engine.vector.Batch;
import dev.skep.engine.vector.BatchStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Skips some rows and passes on some more. It reads its input's slices in turn, and stops when it has enough. */
public record LimitOperator(PhysicalPlan input, long offset, long count) implements PhysicalPlan {
    /** Under a smaller limit, most of what other threads read ahead would be wasted. */
    private static final long FEWEST_ROWS_TO_READ_AHEAD = 1 << 20;

    @Override
    public List<PhysicalPlan> inputs() {
        return List.of(input);
    }

    @Override
    public String describe() {
        return "Limit " + (count == Long.MAX_VALUE ? "all" : count) + (offset > 0 ? " offset " + offset : "");
    }

    @Override
    public List<Slice> start(Execution execution) {
        List<Slice> slices = count == 0 ? List.of() : input.start(execution);
        boolean large = Math.max(offset, count) >= FEWEST_ROWS_TO_READ_AHEAD;
        return List.of(
                () -> new Window(large ? new ReadAhead(slices, execution) : Streams.concat(slices), offset, count));
    }

    private static final class Window implements BatchStream {
        private final BatchStream input;
        private long toSkip;
        private long toPass;

        Window(BatchStream input, long toSkip, long toPass) {
            this.input = input;
            this.toSkip = toSkip;
            this.toPass = toPass;
        }

        @Override
        public @Nullable Batch next() {
            while (toPass > 0) {
                Batch batch = input.next();
                if (batch == null) {
                    break;
                }
                int skipped = (int) Math.min(toSkip, batch.size());
                int passed = (int) Math.min(toPass, batch.size() - skipped);
                toSkip -= skipped;
                toPass -= passed;
                if (passed > 0) {
                    return batch.slice(skipped, passed);
                }
            }
            return null;
        }

        @Override
        public void close() {
            input.close();
        }
    }
}
