package dev.skep.engine.command;

import dev.skep.connector.BatchWrite;
import dev.skep.connector.WriteRequest;
import dev.skep.engine.catalog.TableDefinition;
import dev.skep.engine.catalog.TableName;
import dev.skep.engine.commit.OutsideReads;
import dev.skep.engine.commit.Tables;
import dev.skep.engine.commit.Transaction;
import dev.skep.engine.commit.Transaction.Outcome;
import dev.skep.engine.config.SessionSettings;
import dev.skep.engine.config.Setting;
import dev.skep.engine.error.Condition;
import dev.skep.engine.error.SkepException;
import dev.skep.engine.exec.exchange.Splitting;
import dev.skep.engine.exec.write.WriteGroups;
import dev.skep.engine.exec.write.WriteJob;
import dev.skep.engine.hive.BucketScheme;
import dev.skep.engine.hive.HiveTable;
import dev.skep.engine.memory.MemoryBudget;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * A session's uncommitted work. While it spans statements, appended rows wait in one buffer for each table, so that
 * many small INSERTs share files. A buffer is written out at commit, or sooner if its table is read or overwritten.
 */
public final class SessionTransaction {
    /** Each statement leaves at least one run, whose index stays in memory even if its rows spill. */
    private static final int MOST_BUFFERED_RUNS = 50_000;

    private final Transaction staged;
    private final SessionSettings settings;
    private final Map<TableDefinition, WriteGroups> buffers = new LinkedHashMap<>();
    private boolean spansStatements;
    private boolean wroteThroughConnector;
    private boolean definedUnderWriteId;

    SessionTransaction(Tables tables, SessionSettings settings) {
        staged = new Transaction(tables);
        this.settings = settings;
    }

    public boolean spansStatements() {
        return spansStatements;
    }

    public void setSpansStatements(boolean spans) {
        spansStatements = spans;
    }

    public boolean isEmpty() {
        return staged.isEmpty() && buffers.values().stream().allMatch(rows -> rows.runCount() == 0);
    }

    public void rollback() {
        buffers.values().forEach(WriteGroups::close);
        buffers.clear();
        wroteThroughConnector = false;
        staged.rollback();
    }

    /** Publishes everything or, if that fails, discards it. */
    Outcome commit(StatementContext context) {
        try {
            flush(table -> true, context);
            boolean takesWriteId = staged.changesRows();
            Outcome outcome = staged.commit(context.commitContext(takesWriteId));
            if (takesWriteId || (definedUnderWriteId && !context.interruptsTransaction())) {
                spendWriteId(outcome, context);
            }
            return outcome;
        } finally {
            rollback();
        }
    }

    /**
     * Commits what DDL has staged since a savepoint, after the open transaction. If a rehearsal shows that the DDL would
     * fail or do nothing, the transaction stays open.
     */
    Outcome commitDefinition(Transaction.Savepoint before, StatementContext context) {
        if (before.followsChanges()) {
            boolean takesEffect = false;
            try {
                if (!staged.hasChanges(before) || !staged.rehearse(before, context.commitContext(false))) {
                    return Outcome.UNCHANGED;
                }
                requireMayEnd(true, context);
                takesEffect = true;
            } finally {
                if (!takesEffect) {
                    staged.rollbackTo(before);
                }
            }
            try {
                staged.commitUpTo(before, context.commitContext(false));
            } catch (RuntimeException | Error e) {
                rollback();
                throw e;
            }
        }
        if (context.hasWriteId()) {
            staged.noteStatement(context.fingerprint());
        }
        try {
            return commit(context);
        } catch (SkepException e) {
            throw before.followsChanges() ? e.adding("The open transaction was committed before that.") : e;
        }
    }

    /** A rerun may find the DDL done, and would then not cut its transaction at the same place. */
    void requireMayEnd(boolean hasChanges, StatementContext context) {
        if (hasChanges && context.hasWriteId()) {
            throw Condition.ACTIVE_TRANSACTION.error(
                    "This statement would commit half of a transaction that has a write"
                            + " id. Nothing was changed, and the transaction is open; run DDL before it or after it.");
        }
    }

    void spendWriteId(Outcome outcome, StatementContext context) {
        if (outcome == Outcome.REPEATED) {
            String id = settings.get(Setting.WRITE_ID);
            context.warnings()
                    .add(
                            Condition.WRITE_ALREADY_COMMITTED,
                            "The write id '" + id + "' was committed before, so nothing was written.",
                            1);
        }
        definedUnderWriteId = context.interruptsTransaction();
        if (!definedUnderWriteId) {
            settings.remove(Setting.WRITE_ID);
        }
    }

    boolean hasWritten(TableDefinition table) {
        return OutsideReads.wouldMissWrites(table, staged)
                || buffers.entrySet().stream()
                        .anyMatch(buffer -> buffer.getKey().id().equals(table.id())
                                && buffer.getValue().runCount() > 0);
    }

    Transaction staged() {
        return staged;
    }

    WriteGroups buffer(TableDefinition table, MemoryBudget memory) {
        int columns = table.columns().size();
        return buffers.computeIfAbsent(
                table,
                key -> new WriteGroups(
                        TableWrite.rowTypes(table),
                        IntStream.range(columns - table.partitionColumnCount(), columns)
                                .boxed()
                                .toList(),
                        BucketScheme.of(table),
                        memory));
    }

    /** Stages the buffers of the chosen tables, and any that have grown unwieldy. One that fails is kept. */
    void flush(Predicate<TableDefinition> chosen, StatementContext context) {
        for (Map.Entry<TableDefinition, WriteGroups> buffer : List.copyOf(buffers.entrySet())) {
            WriteGroups rows = buffer.getValue();
            if (chosen.test(buffer.getKey()) || rows.runCount() > MOST_BUFFERED_RUNS) {
                if (rows.runCount() > 0) {
                    stage(buffer.getKey(), rows, context);
                }
                buffers.remove(buffer.getKey());
                rows.close();
            }
        }
    }

    /** A connector commits by itself, so nothing could make its write and another table's one commit. */
    void checkWrite(boolean throughConnector, TableName table) {
        if (throughConnector && !settings.get(Setting.WRITE_ID).isEmpty()) {
            throw Condition.UNSUPPORTED_FEATURE.error(
                    "Cannot write " + table + " under a write id: a connector's table "
                            + "commits by itself, so a rerun would write again. RESET skep.writeId first.");
        }
        if (throughConnector ? !isEmpty() : wroteThroughConnector) {
            throw connectorNotAlone(table);
        }
    }

    void noteConnectorWrite() {
        wroteThroughConnector = true;
    }

    static SkepException connectorNotAlone(TableName table) {
        return Condition.UNSUPPORTED_FEATURE.error("Cannot write " + table + " here: a connector's table commits by "
                + "itself, so it cannot share a transaction or a statement with other tables. Commit first.");
    }

    private void stage(TableDefinition definition, WriteGroups rows, StatementContext context) {
        Transaction.Savepoint before = staged.savepoint();
        try {
            HiveTable table = new HiveTable(definition, context.hive(), Map.of());
            BatchWrite write = table.newWrite(new WriteRequest(WriteRequest.Mode.APPEND, Map.of(), Map.of()));
            Splitting splitting = TableWrite.splitting(table, Map.of());
            new WriteJob(definition.name().toString(), write, context.execution(), context.profile())
                    .run(() -> rows.balancedSlices(splitting, context.execution()));
        } catch (RuntimeException | Error e) {
            staged.rollbackTo(before);
            throw e;
        }
    }
}
