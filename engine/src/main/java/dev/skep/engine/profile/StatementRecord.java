package dev.skep.engine.profile;

import dev.skep.engine.config.Secrets;
import dev.skep.engine.error.Condition;
import dev.skep.engine.error.SkepException;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What is remembered of one run of a statement. Its size is bounded, and its texts come without their secrets. */
public final class StatementRecord {
    public static final int MOST_PLAN_CHARACTERS = 16_000;
    private static final int MOST_SQL_CHARACTERS = 8_000;
    private static final int MOST_ERROR_CHARACTERS = 2_000;

    public enum State {
        RUNNING,
        SUCCEEDED,
        FAILED,
        CANCELLED
    }

    /**
     * How it stands.
     *
     * @param rows those returned or written; while it runs, those of its present stage
     */
    public record Standing(State state, long nanos, long rows, long files, long bytes) {}

    private final long id;
    private final String user;
    private final Excerpt sql;
    private final boolean returnsRows;
    private final Instant started = Instant.now();
    private final Timeline timeline = new Timeline();
    private final Profile profile = new Profile(this);
    private volatile Excerpt plan = Excerpt.EMPTY;
    private volatile boolean secretPastCut;
    private volatile Excerpt error = Excerpt.EMPTY;
    private volatile @Nullable Standing end;

    StatementRecord(long id, String user, String sql, boolean returnsRows) {
        this.id = id;
        this.user = user;
        this.sql = Excerpt.of(sql, MOST_SQL_CHARACTERS);
        this.returnsRows = returnsRows;
    }

    public long id() {
        return id;
    }

    public String user() {
        return user;
    }

    public boolean returnsRows() {
        return returnsRows;
    }

    public Instant started() {
        return started;
    }

    public Timeline timeline() {
        return timeline;
    }

    public Profile profile() {
        return profile;
    }

    public String sql() {
        return (secretPastCut ? new Excerpt(Secrets.literalsHiddenIn(sql.head()), true) : sql).shown();
    }

    /** Empty if it has none. */
    public String plan() {
        // A plan holds the values of parameters, and may have lost the names that marked a secret.
        boolean doubtful = secretPastCut || Secrets.mayBeIn(sql.head()) || Secrets.mayBeIn(plan.head());
        return (doubtful ? new Excerpt(Secrets.literalsHiddenIn(plan.head()), plan.cut()) : plan).shown(sql);
    }

    /** Empty if it has none. */
    public String error() {
        return error.shown(sql);
    }

    public Standing standing() {
        Standing ended = end;
        return ended != null
                ? ended
                : standing(State.RUNNING, profile.progress().rows());
    }

    void setPlan(String text, String wholeSql) {
        // Later, only the start of the statement is at hand. The plan of a long VALUES list has no value, and spares
        // the search.
        secretPastCut = sql.cut() && (text.contains("'") || text.contains("=")) && Secrets.mayBeIn(wholeSql);
        plan = Excerpt.of(secretPastCut ? Secrets.hiddenIn(text, wholeSql) : text, MOST_PLAN_CHARACTERS);
    }

    Standing succeed(long rows) {
        return end(State.SUCCEEDED, rows);
    }

    Standing fail(Throwable failure, String wholeSql) {
        Excerpt message =
                Excerpt.of(Objects.requireNonNullElse(failure.getMessage(), failure.toString()), MOST_ERROR_CHARACTERS);
        error = sql.cut() ? new Excerpt(Secrets.hiddenIn(message.head(), wholeSql), message.cut()) : message;
        boolean cancelled = failure instanceof SkepException known && known.is(Condition.OPERATION_CANCELED);
        return end(
                cancelled ? State.CANCELLED : State.FAILED,
                returnsRows ? profile.progress().rows() : 0);
    }

    private Standing end(State state, long rows) {
        Standing last = standing(state, rows);
        end = last;
        profile.forgetTasks();
        return last;
    }

    private Standing standing(State state, long rows) {
        return new Standing(state, timeline.now(), rows, profile.files(), profile.bytes());
    }
}
