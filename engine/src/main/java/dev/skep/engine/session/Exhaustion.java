package dev.skep.engine.session;

import dev.skep.engine.error.Condition;
import dev.skep.engine.vector.Batch;
import dev.skep.engine.vector.BatchStream;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reports a statement that exhausts the heap or the stack as that statement's error, so that its host carries on. */
final class Exhaustion {
    private Exhaustion() {}

    static <T extends @Nullable Object> T reported(Supplier<T> work) {
        try {
            return work.get();
        } catch (OutOfMemoryError e) {
            throw Condition.OUT_OF_MEMORY.error(
                    "The statement ran out of heap. Give the JVM more, or lower `memory`.", e);
        } catch (StackOverflowError e) {
            throw Condition.STATEMENT_TOO_COMPLEX.error(
                    "The statement is nested too deeply for this thread's stack.", e);
        }
    }

    static BatchStream reportedBy(BatchStream rows) {
        return new BatchStream() {
            @Override
            public @Nullable Batch next() {
                return reported(rows::next);
            }

            @Override
            public void close() {
                rows.close();
            }
        };
    }
}
