package dev.skep.engine.exec.exchange;

import dev.skep.engine.error.Condition;
import dev.skep.engine.exec.Execution;
import dev.skep.engine.exec.PhysicalPlan;
import dev.skep.engine.exec.Streams;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.vector.Batch;
import dev.skep.engine.vector.BatchStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** WITH RECURSIVE. A round runs only when its rows are asked for, so a limit ends a recursion that has no end. */
public record RecursionOperator(PhysicalPlan anchor, PhysicalPlan step, Plan.Recursion node) implements PhysicalPlan {
    public record PreviousRound(int recursionId) implements PhysicalPlan {
        @Override
        public List<PhysicalPlan> inputs() {
            return List.of();
        }

        @Override
        public String describe() {
            return "PreviousRound";
        }

        @Override
        public List<Slice> start(Execution execution) {
            return List.of(execution.previousRound(recursionId));
        }
    }

    @Override
    public List<PhysicalPlan> inputs() {
        return List.of(anchor, step);
    }

    @Override
    public String describe() {
        return "Recursion of at most " + node.maxRounds() + " rounds";
    }

    @Override
    public List<Slice> start(Execution execution) {
        return List.of(() -> Streams.staged(execution, stage -> new Rounds(this, stage)));
    }

    private static final class Rounds implements BatchStream {
        private final RecursionOperator operator;
        private final Execution execution;
        private Execution previousStage;
        private Execution stage;
        private Pages given;
        private BatchStream rows;
        private int steps;

        Rounds(RecursionOperator operator, Execution execution) {
            this.operator = operator;
            this.execution = execution;
            previousStage = execution.newStage();
            stage = execution.newStage();
            given = new Pages(Streams.types(operator.node.output()), stage);
            rows = Streams.concat(operator.anchor.start(stage));
        }

        @Override
        public @Nullable Batch next() {
            Batch batch = rows.next();
            while (batch == null && given.count() > 0) {
                startStep();
                batch = rows.next();
            }
            if (batch != null) {
                given.add(batch);
            }
            return batch;
        }

        @Override
        public void close() {
            rows.close();
        }

        private void startStep() {
            Plan.Recursion node = operator.node;
            if (steps++ == node.maxRounds()) {
                throw Condition.RECURSION_LEVEL_LIMIT_EXCEEDED.error("A recursive query still gave rows after "
                        + node.maxRounds() + " levels. Give it an end, or raise its MAX RECURSION LEVEL.");
            }
            previousStage.close();
            previousStage = stage;
            stage = execution.newRound(node.id(), given.slice(0, given.count()));
            given = new Pages(Streams.types(node.output()), stage);
            rows = Streams.concat(operator.step.start(stage));
        }
    }
}
