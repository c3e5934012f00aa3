package dev.skep.engine.exec.write;

import dev.skep.engine.exec.Execution;
import dev.skep.engine.exec.PhysicalPlan;
import dev.skep.engine.profile.Profile;
import dev.skep.engine.profile.Stage;
import dev.skep.engine.vector.Batch;
import dev.skep.engine.vector.BatchStream;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A write's query. Its rows must pass a check, and count towards the statement's progress as they are computed. */
public record CountedPlan(PhysicalPlan query, Consumer<Batch> check, Profile profile) implements PhysicalPlan {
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
        List<Slice> slices = query.start(execution);
        Stage stage = profile.beginComputing(slices.size());
        return slices.stream()
                .<Slice>map(slice -> () -> new Counted(slice.open(), stage))
                .toList();
    }

    private final class Counted implements BatchStream {
        private final BatchStream batches;
        private final Stage stage;
        private long rows;
        private boolean ended;

        Counted(BatchStream batches, Stage stage) {
            this.batches = batches;
            this.stage = stage;
        }

        @Override
        public @Nullable Batch next() {
            Batch batch = batches.next();
            if (batch != null) {
                check.accept(batch);
                rows += batch.size();
                stage.addRows(batch.size());
            } else if (!ended) {
                ended = true;
                stage.endTask();
            }
            return batch;
        }

        @Override
        public void close() {
            if (!ended) {
                // The slice may be opened again, and then starts over.
                stage.addRows(-rows);
                rows = 0;
            }
            batches.close();
        }
    }
}
