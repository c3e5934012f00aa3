package dev.skep.engine.profile;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;

/** What one statement spent and wrote. Any thread may add to it. */
public final class Profile {
    /** The attempt of a write task that committed. */
    public record TaskFigures(String table, int task, int attempt, long rows, int files, long bytes, long nanos) {}

    private final Map<Phase, Long> nanos = new EnumMap<>(Phase.class);
    private final List<TaskFigures> tasks = new ArrayList<>();
    private final List<String> stagingDirectories = new ArrayList<>();

    public <T> T timed(Phase phase, Supplier<T> step) {
        long start = System.nanoTime();
        try {
            return step.get();
        } finally {
            add(phase, System.nanoTime() - start);
        }
    }

    public void time(Phase phase, Runnable step) {
        timed(phase, () -> {
            step.run();
            return phase;
        });
    }

    public synchronized void add(Phase phase, long elapsedNanos) {
        nanos.merge(phase, elapsedNanos, Long::sum);
    }

    public synchronized void addTask(TaskFigures task) {
        tasks.add(task);
    }

    public synchronized void addStagingDirectory(String path) {
        stagingDirectories.add(path);
    }

    public synchronized String report() {
        StringBuilder text = new StringBuilder("== Phases ==\n");
        nanos.forEach(
                (phase, time) -> text.append(String.format(Locale.ROOT, "%-15s %s\n", phase.label(), millis(time))));
        if (!tasks.isEmpty()) {
            text.append("\n== Write ==\n");
            stagingDirectories.forEach(
                    path -> text.append("staging directory ").append(path).append('\n'));
            tasks.stream()
                    .sorted(Comparator.comparing(TaskFigures::table).thenComparingInt(TaskFigures::task))
                    .forEach(task -> text.append(String.format(
                            Locale.ROOT,
                            "%s task %d, attempt %d: %d rows, %d files, %d bytes, %s\n",
                            task.table,
                            task.task,
                            task.attempt,
                            task.rows,
                            task.files,
                            task.bytes,
                            millis(task.nanos))));
        }
        return text.toString();
    }

    private static String millis(long nanos) {
        return String.format(Locale.ROOT, "%.3f ms", nanos / 1e6);
    }
}
