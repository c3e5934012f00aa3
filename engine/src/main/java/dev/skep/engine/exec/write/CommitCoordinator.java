package dev.skep.engine.exec.write;

import dev.skep.connector.CommitMessage;
import dev.skep.connector.DataWriter;
import dev.skep.engine.error.Condition;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Lets one attempt of each task commit, and another only if that one fails. */
final class CommitCoordinator {
    private final Map<Integer, Integer> attemptByTask = new ConcurrentHashMap<>();

    /** Runs the writer's commit, unless another attempt of the task has committed or is doing so. */
    CommitMessage commit(int task, int attempt, DataWriter writer) {
        Integer earlier = attemptByTask.putIfAbsent(task, attempt);
        if (earlier != null) {
            throw Condition.INTERNAL_ERROR.error(
                    "Attempt " + attempt + " of task " + task + " may not commit, since attempt " + earlier + " has.");
        }
        try {
            return writer.commit();
        } catch (RuntimeException e) {
            attemptByTask.remove(task);
            throw e;
        }
    }
}
