package dev.skep.engine.error;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Where a statement reports what it let pass, such as CSV fields read as NULL. Any thread may report. */
public final class Warnings {
    /** {@code detail} describes the first of {@code count} occurrences. */
    public record Warning(Condition condition, String detail, long count) {
        public String message() {
            return "[" + condition + "] " + detail + (count > 1 ? " This is the first of " + count + "." : "");
        }
    }

    private final Map<Condition, Warning> reported = new LinkedHashMap<>();

    public synchronized void add(Condition condition, String detail, long count) {
        reported.merge(
                condition,
                new Warning(condition, detail, count),
                (first, next) -> new Warning(condition, first.detail, first.count + next.count));
    }

    public synchronized List<Warning> list() {
        return List.copyOf(reported.values());
    }
}
