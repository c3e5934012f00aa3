package dev.skep.engine.exec;

import dev.skep.engine.vector.Batch;
import dev.skep.engine.vector.BatchStream;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Ways to make streams of slices and of other streams. */
final class Streams {
    /** Makes a batch of some consecutive rows. */
    interface Chunks {
        Batch of(int first, int count);
    }

    private Streams() {}

    /** So many rows, in batches of the usual size. */
    static BatchStream inChunks(int size, Execution execution, Chunks chunks) {
        return new BatchStream() {
            private int done;

            @Override
            public @Nullable Batch next() {
                execution.checkRunning();
                int count = Math.min(Batch.TARGET_ROWS, size - done);
                done += count;
                return count == 0 ? null : chunks.of(done - count, count);
            }
        };
    }

    /** Passes each batch of each slice through a function, which is made anew whenever a slice is opened. */
    static List<PhysicalPlan.Slice> mapEach(List<PhysicalPlan.Slice> slices, Supplier<UnaryOperator<Batch>> functions) {
        List<PhysicalPlan.Slice> mapped = new ArrayList<>(slices.size());
        for (PhysicalPlan.Slice slice : slices) {
            mapped.add(() -> new Mapped(functions.get(), slice.open()));
        }
        return mapped;
    }

    /** One slice after another, each open only while it is read. */
    static BatchStream concat(List<PhysicalPlan.Slice> slices) {
        return new Concatenation(slices.iterator());
    }

    /** Shares slices among at most so many, keeping their order. */
    static List<PhysicalPlan.Slice> coalesce(List<PhysicalPlan.Slice> slices, int most) {
        if (slices.size() <= most) {
            return slices;
        }
        List<PhysicalPlan.Slice> joined = new ArrayList<>();
        for (long i = 0; i < most; i++) {
            List<PhysicalPlan.Slice> share =
                    slices.subList((int) (i * slices.size() / most), (int) ((i + 1) * slices.size() / most));
            joined.add(() -> concat(share));
        }
        return joined;
    }

    static void drain(PhysicalPlan.Slice slice, Consumer<Batch> consumer) {
        try (BatchStream stream = slice.open()) {
            for (Batch batch = stream.next(); batch != null; batch = stream.next()) {
                consumer.accept(batch);
            }
        }
    }

    private record Mapped(UnaryOperator<Batch> function, BatchStream input) implements BatchStream {
        @Override
        public @Nullable Batch next() {
            for (Batch batch = input.next(); batch != null; batch = input.next()) {
                Batch result = function.apply(batch);
                if (result.size() > 0) {
                    return result;
                }
            }
            return null;
        }

        @Override
        public void close() {
            input.close();
        }
    }

    private static final class Concatenation implements BatchStream {
        private final Iterator<PhysicalPlan.Slice> rest;
        private @Nullable BatchStream current;

        Concatenation(Iterator<PhysicalPlan.Slice> rest) {
            this.rest = rest;
        }

        @Override
        public @Nullable Batch next() {
            while (current != null || rest.hasNext()) {
                if (current == null) {
                    current = rest.next().open();
                }
                Batch batch = current.next();
                if (batch != null) {
                    return batch;
                }
                close();
            }
            return null;
        }

        @Override
        public void close() {
            BatchStream open = current;
            current = null;
            if (open != null) {
                open.close();
            }
        }
    }
}
