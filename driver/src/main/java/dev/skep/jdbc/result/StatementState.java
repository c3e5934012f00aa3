package dev.skep.jdbc.result;

import static java.util.Objects.requireNonNull;

import dev.skep.engine.error.Cancellation;
import dev.skep.engine.error.Warnings;
import dev.skep.engine.session.Result;
import dev.skep.engine.session.RunControl;
import dev.skep.engine.vector.BatchStream;
import dev.skep.jdbc.backend.Expected;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One JDBC statement's current run, which passes from the statement through Avatica to its result set. */
public final class StatementState {
    private volatile RunControl control = RunControl.unattended();
    private Expected expected = Expected.EITHER;
    private Warnings shownWarnings = control.warnings();
    private @Nullable Function<RunControl, Result> work;
    private @Nullable Result unread;

    /** Starts a run, which an earlier cancel does not touch. */
    public void begin(Expected kind, int timeoutSeconds) {
        expected = kind;
        control = new RunControl(new Cancellation(Duration.ofSeconds(timeoutSeconds)), new Warnings());
        shownWarnings = control.warnings();
    }

    public RunControl control() {
        return control;
    }

    /** Says what {@link #run} will do, once Avatica asks for it. */
    public void schedule(Function<RunControl, Result> next) {
        work = next;
    }

    public Result run() {
        Function<RunControl, Result> next = requireNonNull(work);
        work = null;
        return next.apply(control);
    }

    /** Keeps a result's rows for the result set that Avatica makes next; false if the caller gets a count. */
    public boolean offer(Result result) {
        BatchStream rows = result.rows();
        if (rows != null && expected == Expected.COUNT) {
            rows.close();
            return false;
        }
        unread = rows == null ? null : result;
        return rows != null;
    }

    @Nullable
    Result take() {
        Result result = unread;
        unread = null;
        return result;
    }

    public List<Warnings.Warning> warnings() {
        return shownWarnings.list();
    }

    public void clearWarnings() {
        shownWarnings = new Warnings();
    }
}
