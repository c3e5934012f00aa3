package dev.skep.engine.commit;

import static java.util.Objects.requireNonNull;

import dev.skep.engine.catalog.TableDefinition;
import dev.skep.engine.catalog.TableId;
import dev.skep.engine.profile.Phase;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Changes that are staged and not yet published. One thread uses it at a time, and again after it has ended. */
public final class Transaction {
    private final Tables tables;
    private final StagedSyncs syncs;
    private final List<TableChange> changes = new ArrayList<>();
    private final List<ReadSet> reads = new ArrayList<>();
    private final Map<String, StagingDirectory> staging = new HashMap<>();
    private final List<Path> madeForStaging = new ArrayList<>();
    private final Set<String> sqlHashes = new LinkedHashSet<>();

    public enum Outcome {
        COMMITTED,
        /** There was nothing to do, or IF NOT EXISTS found that a rival had done it. */
        UNCHANGED,
        /** The write id had been committed before. */
        REPEATED
    }

    /** A state to which a failed statement goes back. */
    public record Savepoint(int changes, int reads) {}

    public Transaction(Tables tables) {
        this.tables = tables;
        syncs = new StagedSyncs(tables.storage().syncer());
    }

    public boolean isEmpty() {
        return changes.isEmpty();
    }

    /** Whether it changes rows, rather than only creating and dropping tables. */
    public boolean changesRows() {
        return changes.stream()
                .anyMatch(change -> change instanceof TableChange.Write || change instanceof TableChange.Restore);
    }

    public StagingDirectory staging(TableDefinition table) {
        return staging.computeIfAbsent(
                table.location(), location -> StagingDirectory.lease(tables.storage(), tables.log(location)));
    }

    /** Notes a table that is written before it exists, whose directory a rollback removes again if it is empty. */
    public void willCreate(TableDefinition table) {
        Path location = tables.warehouse().toPath(table.location());
        if (!tables.storage().exists(location)) {
            madeForStaging.add(location);
        }
    }

    /** Starts to sync staged files and directories. The commit waits for that. */
    public void sync(Collection<Path> staged) {
        syncs.start(staged);
    }

    public void add(TableChange change) {
        changes.add(change);
    }

    public void add(TableMove move) {
        changes.add(new TableChange.Leave(move));
        changes.add(new TableChange.Arrive(move));
    }

    /** Makes the commit fail if what was read has changed by then. */
    public void dependOn(List<ReadSet> readSets) {
        reads.addAll(readSets);
    }

    /** Adds a statement to those by which a repeated write id is recognised. */
    public void noteSql(String sql) {
        sqlHashes.add(hash(sql));
    }

    public Savepoint savepoint() {
        return new Savepoint(changes.size(), reads.size());
    }

    public void rollbackTo(Savepoint savepoint) {
        syncs.settle();
        changes.subList(savepoint.changes, changes.size()).clear();
        if (changes.isEmpty()) {
            syncs.forget();
        }
        reads.subList(savepoint.reads, reads.size()).clear();
        for (String location : List.copyOf(staging.keySet())) {
            if (changes.stream().noneMatch(change -> change.table().location().equals(location))) {
                tables.quietly(requireNonNull(staging.remove(location))::remove);
            }
        }
        for (Path directory : madeForStaging) {
            tables.quietly(() -> tables.storage().delete(directory));
        }
        madeForStaging.clear();
    }

    public void rollback() {
        rollbackTo(new Savepoint(0, 0));
        sqlHashes.clear();
    }

    /** Publishes all the changes or none. Either way the transaction is empty afterwards. */
    public Outcome commit(CommitContext context) {
        if (changes.isEmpty()) {
            rollback();
            return Outcome.UNCHANGED;
        }
        Publication publication =
                new Publication(tables, changes, reads, staging, syncs, writeId(context, sqlHashes), context);
        try {
            return publication.run();
        } finally {
            if (publication.mayHaveCommitted()) {
                madeForStaging.clear();
            }
            if (publication.needsStagedFiles()) {
                staging.values().forEach(StagingDirectory::abandon);
                staging.clear();
            }
            context.profile().time(Phase.CLEAN_UP, this::rollback);
        }
    }

    /** Whether this statement, alone, was committed to this table under the context's write id before. */
    public boolean repeats(TableDefinition table, String sql, CommitContext context) {
        WriteId id = writeId(context, List.of(hash(sql)));
        return id != null && new WriteIds(tables.storage(), tables.log(table.location())).wasCommitted(table.id(), id);
    }

    /** The table as it is this moment, with this transaction's writes. */
    public Snapshot.View current(TableDefinition table) {
        Snapshot snapshot = new Snapshot(tables, this);
        Snapshot.View view = snapshot.include(table);
        snapshot.fix();
        return view;
    }

    List<TableChange.Write> writesTo(TableId table) {
        return changes.stream()
                .filter(change -> change instanceof TableChange.Write
                        && change.table().id().equals(table))
                .map(TableChange.Write.class::cast)
                .toList();
    }

    private static String hash(String sql) {
        return Hashes.of(sql.strip());
    }

    private static @Nullable WriteId writeId(CommitContext context, Collection<String> sqlHashes) {
        return context.writeId().isEmpty()
                ? null
                : new WriteId(context.writeId(), Hashes.of(String.join(",", sqlHashes)));
    }
}
