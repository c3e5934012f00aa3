package dev.skep.engine.command;

import static java.util.Objects.requireNonNull;

import dev.skep.connector.Field;
import dev.skep.engine.analysis.Analyzer;
import dev.skep.engine.catalog.ColumnDefinition;
import dev.skep.engine.catalog.TableDefinition;
import dev.skep.engine.catalog.TableId;
import dev.skep.engine.commit.CommitContext;
import dev.skep.engine.commit.Snapshot;
import dev.skep.engine.commit.TableChange;
import dev.skep.engine.commit.Tables;
import dev.skep.engine.commit.Transaction;
import dev.skep.engine.commit.Transaction.Outcome;
import dev.skep.engine.config.SessionSettings;
import dev.skep.engine.config.Setting;
import dev.skep.engine.error.Cancellation;
import dev.skep.engine.error.Checkpoint;
import dev.skep.engine.error.Condition;
import dev.skep.engine.error.Warnings;
import dev.skep.engine.exec.Execution;
import dev.skep.engine.expression.Expression.Literal;
import dev.skep.engine.hive.HiveContext;
import dev.skep.engine.profile.Phase;
import dev.skep.engine.profile.Profile;
import dev.skep.engine.sql.ParsedStatement;
import dev.skep.engine.sql.SqlParser;
import dev.skep.engine.sql.Statement;
import dev.skep.engine.vector.Batch;
import dev.skep.engine.vector.BatchStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One statement from planning to commit, and all that its command may use. */
public final class StatementContext {
    private final SessionState session;
    private final String sql;
    private final Cancellation cancellation;
    private final Warnings warnings;
    private final Profile profile;
    private final Execution execution;
    private final Snapshot snapshot;
    private final HiveContext hive;
    private final Relations relations;
    private final List<Literal> parameters;
    private final Map<TableId, TableDefinition> directlyWritten = new LinkedHashMap<>();
    private List<Batch> batch = List.of();
    private Effect effect = Effect.NONE;
    private Analyzer analyzer;
    private boolean started;

    /** A statement's rows, which the caller must close, or else its count. */
    public record Answer(List<Field> columns, @Nullable BatchStream rows, long count) {}

    public StatementContext(
            SessionState session,
            String sql,
            List<Literal> parameters,
            Cancellation cancellation,
            Warnings warnings,
            Profile profile) {
        this.profile = profile;
        this.session = session;
        this.sql = sql;
        this.parameters = parameters;
        this.cancellation = cancellation;
        this.warnings = warnings;
        EngineServices engine = session.engine();
        Transaction staged = session.transaction().staged();
        execution = new Execution(engine.pool(), engine.memory(), cancellation);
        snapshot = new Snapshot(engine.tables(), staged);
        hive = new HiveContext(
                engine.tables().warehouse(),
                session.settings(),
                staged,
                snapshot,
                engine::encoderBytes,
                warnings,
                profile,
                this::missingValue);
        relations = new Relations(session, hive, parameters, new ConnectorScope(hive.zone(), execution));
        analyzer = new Analyzer(relations);
    }

    public Profile profile() {
        return profile;
    }

    /** Until then it has done nothing, and may be planned again. */
    public boolean hasStarted() {
        return started;
    }

    public Answer execute(Statement statement) {
        return answer(statement, execution.stoppably(() -> Commands.plan(statement, this)));
    }

    /** Runs an INSERT that {@code Analyzer.isBatchable} admits once for all these rows of parameters, as one write. */
    public long executeBatch(Statement.Insert insert, List<Batch> rows) {
        batch = rows;
        return answer(insert, InsertCommand.ofBatch(insert, rows, this)).count;
    }

    public Description describe(ParsedStatement parsed) {
        analyzer = Analyzer.describing(relations);
        List<Field> columns = Commands.plan(parsed.statement(), this).columns();
        return new Description(
                columns,
                IntStream.range(0, parsed.parameterCount())
                        .mapToObj(analyzer::parameterType)
                        .toList());
    }

    /** Commits the session's transaction; false if its write id shows that it had been committed before. */
    public boolean commit() {
        try (execution) {
            return session.transaction().commit(this) != Outcome.REPEATED;
        }
    }

    /** Runs a command within the session's transaction. If it fails, it undoes only itself. */
    Command.Output run(Statement statement, Command command) {
        effect = Definitions.isTemporary(statement, relations) ? Effect.NONE : Effect.of(statement);
        SessionTransaction transaction = session.transaction();
        if (effect != Effect.NONE && session.isReadOnly()) {
            session.rights().requireMayWrite();
            throw Condition.READ_ONLY_CONNECTION.error("The connection is read-only, and this statement writes.");
        }
        if (!(statement instanceof Statement.Explain)) {
            transaction.flush(
                    table -> effect == Effect.STANDS_ALONE
                            || snapshot.includes(table.location())
                            || directlyWritten.values().stream()
                                    .anyMatch(written -> written.location().equals(table.location())),
                    this);
            snapshot.fix();
        }
        started = true;
        boolean commits = effect == Effect.CHANGES_ROWS && !transaction.spansStatements();
        if (commits && directlyWritten.values().stream().anyMatch(this::isRepeatFor)) {
            return Command.Output.DONE;
        }
        Transaction.Savepoint before = transaction.staged().savepoint();
        Command.Output output;
        try {
            output = Checkpoint.within(cancellation::check, command::run);
        } catch (RuntimeException | Error e) {
            transaction.staged().rollbackTo(before);
            throw e;
        }
        if (effect == Effect.STANDS_ALONE) {
            boolean staged = transaction.staged().hasChanges(before);
            return !staged || transaction.commitDefinition(before, this) == Outcome.COMMITTED
                    ? output
                    : Command.Output.DONE;
        }
        if (effect == Effect.CHANGES_ROWS && hasWriteId()) {
            noteUnderWriteId(before);
        }
        if (!commits) {
            return output;
        }
        // A connector has committed by itself, and staged nothing.
        boolean staged = !transaction.isEmpty();
        return transaction.commit(this) == Outcome.COMMITTED || !staged ? output : Command.Output.DONE;
    }

    /** A statement that found no rows to change is recorded too, since a rerun of it might find some. */
    private void noteUnderWriteId(Transaction.Savepoint before) {
        staged().noteStatement(fingerprint());
        if (!staged().hasChanges(before)) {
            directlyWritten
                    .values()
                    .forEach(table -> staged().add(new TableChange.Write(
                            table, "NO CHANGE", TableChange.Replacement.NOTHING, Set.of(), List.of(), 0)));
        }
    }

    /** Whether this statement, alone, was committed to the table under the write id before. That spends the id. */
    boolean isRepeatFor(TableDefinition table) {
        boolean repeats = hasWriteId() && staged().repeats(table, fingerprint(), commitContext(true));
        if (repeats) {
            session.transaction().spendWriteId(Outcome.REPEATED, this);
        }
        return repeats;
    }

    boolean hasWriteId() {
        return !session.settings().get(Setting.WRITE_ID).isEmpty();
    }

    /** Whether it commits by itself while autocommit is off. */
    boolean interruptsTransaction() {
        return effect == Effect.STANDS_ALONE && session.transaction().spansStatements();
    }

    String fingerprint() {
        return Fingerprint.of(sql, parameters, batch);
    }

    /** Runs DDL that is not staged. If it says that it has changed something, the open transaction is committed. */
    boolean defineAtOnce(BooleanSupplier definition) {
        SessionTransaction transaction = session.transaction();
        transaction.requireMayEnd(!transaction.isEmpty(), this);
        boolean changed = definition.getAsBoolean();
        if (changed && !transaction.isEmpty()) {
            transaction.commit(this);
        }
        return changed;
    }

    <T> T analysed(Function<Analyzer, T> analysis) {
        return profile.timed(Phase.ANALYSE, () -> analysis.apply(analyzer));
    }

    /** Runs a small query on the statement's behalf, in a snapshot of its own. */
    List<List<@Nullable Object>> rowsOf(String query) {
        List<List<@Nullable Object>> rows = new ArrayList<>();
        StatementContext inner = new StatementContext(session, query, List.of(), cancellation, warnings, new Profile());
        try (BatchStream batches =
                requireNonNull(inner.execute(SqlParser.parse(query).statement()).rows())) {
            for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
                for (int row = 0; row < batch.size(); row++) {
                    rows.add(batch.row(row));
                }
            }
        }
        return rows;
    }

    /** Notes a change that must come after the rows which the transaction has buffered for that table. */
    void writesDirectly(TableDefinition table) {
        directlyWritten.put(table.id(), table);
    }

    CommitContext commitContext(boolean withWriteId) {
        SessionSettings settings = session.settings();
        String id = withWriteId ? settings.get(Setting.WRITE_ID) : "";
        return new CommitContext(
                settings.get(Setting.LOCK_TIMEOUT),
                // The id itself is for the transaction that follows.
                !id.isEmpty() && interruptsTransaction() ? id + " (DDL)" : id,
                settings,
                cancellation,
                profile);
    }

    SessionState session() {
        return session;
    }

    Tables tables() {
        return session.engine().tables();
    }

    Transaction staged() {
        return session.transaction().staged();
    }

    Relations relations() {
        return relations;
    }

    HiveContext hive() {
        return hive;
    }

    Execution execution() {
        return execution;
    }

    Cancellation cancellation() {
        return cancellation;
    }

    Warnings warnings() {
        return warnings;
    }

    String sql() {
        return sql;
    }

    private @Nullable Object missingValue(ColumnDefinition column) {
        return ColumnDefaults.missingValue(column, new Analyzer(relations));
    }

    private Answer answer(Statement statement, Command command) {
        boolean streams = false;
        try {
            profile.notePlan(() -> PlanOutline.of(command), sql);
            Command.Output output = run(statement, command);
            streams = command instanceof QueryCommand;
            return new Answer(command.columns(), output.rows(), output.count());
        } finally {
            if (!streams) {
                execution.close();
            }
        }
    }
}
