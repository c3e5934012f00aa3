package dev.skep.engine.exec.write;

import dev.skep.engine.exec.Execution;
import dev.skep.engine.exec.PhysicalPlan;
import dev.skep.engine.vector.Batch;
import dev.skep.engine.vector.BatchStream;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A write's query, each of whose batches must pass a check. */
public record CheckedPlan(PhysicalPlan query, Consumer<Batch> check) implements PhysicalPlan {
    @Override
    public List<PhysicalPlan> inputs() {
        return query.inputs();
    }

    @Override
    public String describe() {
        return query.describe();
    }

    @Override
    public List<Slice> start(Execution execution) {
        return query.start(execution).stream()
                .<Slice>map(slice -> () -> new Checked(slice.open(), check))
                .toList();
    }

    private record Checked(BatchStream batches, Consumer<Batch> check) implements BatchStream {
        @Override
        public @Nullable Batch next() {
            Batch batch = batches.next();
            if (batch != null) {
                check.accept(batch);
            }
            return batch;
        }

        @Override
        public void close() {
            batches.close();
        }
    }
}
