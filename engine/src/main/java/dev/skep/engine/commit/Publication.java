package dev.skep.engine.commit;

import dev.skep.connector.TableTransaction.Outcome;
import dev.skep.engine.catalog.TableDefinition;
import dev.skep.engine.catalog.TableId;
import dev.skep.engine.catalog.TableName;
import dev.skep.engine.commit.TableChange.Create.IfExists;
import dev.skep.engine.error.Condition;
import dev.skep.engine.error.SkepException;
import dev.skep.engine.profile.Phase;
import dev.skep.engine.storage.HeldLock;
import dev.skep.engine.storage.Storage;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** One commit's steps from lock to unlock: check, record, apply. */
final class Publication {
    private static final long BYTES_PER_REMOVAL = 600;

    private final Tables tables;
    private final Map<String, List<TableChange>> changesByLocation = new TreeMap<>();
    private final Map<TableName, List<String>> namedLocations =
            new TreeMap<>(Comparator.comparing(TableName::toString));
    private final Map<TableId, String> leaving = new HashMap<>();
    private final List<ReadSet> reads;
    private final Map<String, StagingDirectory> staging;
    private final StagedSyncs syncs;
    private final @Nullable WriteId writeId;
    private final CommitContext context;
    private final Deque<HeldLock> locks = new ArrayDeque<>();
    private final List<TableName> announced = new ArrayList<>();
    private List<Prepared> committed = List.of();
    private boolean mayHaveCommitted;
    private boolean applied;

    private record Prepared(String location, TableLog log, long version, LogEntry entry, boolean skipped) {}

    Publication(
            Tables tables,
            List<TableChange> changes,
            List<ReadSet> reads,
            Map<String, StagingDirectory> staging,
            StagedSyncs syncs,
            @Nullable WriteId writeId,
            CommitContext context) {
        this.tables = tables;
        this.reads = reads;
        this.staging = staging;
        this.syncs = syncs;
        this.writeId = writeId;
        this.context = context;
        for (TableChange change : changes) {
            List<TableChange> atLocation =
                    changesByLocation.computeIfAbsent(change.table().location(), key -> new ArrayList<>());
            atLocation.add(change.takesName() ? 0 : atLocation.size(), change);
            if (change.takesName() || change.givesUpName()) {
                List<String> locations =
                        namedLocations.computeIfAbsent(change.table().name(), key -> new ArrayList<>());
                if (!locations.contains(change.table().location())) {
                    locations.add(change.table().location());
                }
            }
            if (change.givesUpName()) {
                leaving.put(change.table().id(), change.table().location());
            }
        }
    }

    boolean mayHaveCommitted() {
        return mayHaveCommitted;
    }

    /** Whether recovery may still have to move files out of staging. */
    boolean needsStagedFiles() {
        return mayHaveCommitted && !applied;
    }

    /** The version that it has committed at each location. */
    Map<String, Long> versions() {
        return committed.stream().collect(Collectors.toMap(Prepared::location, Prepared::version));
    }

    /** About what an entry would take that removed the files which this commit has added. */
    long bytesToRecordRemoval() {
        return committed.stream().mapToLong(one -> one.entry.added().size()).sum() * BYTES_PER_REMOVAL;
    }

    /** Fails as {@link #run} would once the {@code earlier} changes are committed; false if it would change nothing. */
    boolean rehearse(List<TableChange> earlier) {
        try {
            context.profile().time(Phase.LOCK, this::lock);
            return check() == Outcome.COMMITTED
                    && !prepare(null, earlier).stream().allMatch(Prepared::skipped);
        } finally {
            unlock();
        }
    }

    Outcome run() {
        try {
            context.profile().time(Phase.LOCK, this::lock);
            Outcome outcome = check();
            if (outcome == Outcome.COMMITTED) {
                String transaction =
                        changesByLocation.size() > 1 ? UUID.randomUUID().toString() : null;
                List<Prepared> entries = context.profile().timed(Phase.RECORD, () -> prepare(transaction, List.of()));
                if (entries.stream().allMatch(Prepared::skipped)) {
                    return Outcome.UNCHANGED;
                }
                committed = entries;
                context.profile().time(Phase.RECORD, () -> record(entries, transaction));
                apply(entries, transaction);
            }
            return outcome;
        } finally {
            try {
                if (!needsStagedFiles()) {
                    announced.forEach(
                            name -> tables.quietly(() -> tables.names().withdraw(name)));
                }
            } finally {
                unlock();
            }
        }
    }

    private Stream<TableChange> changes() {
        return changesByLocation.values().stream().flatMap(List::stream);
    }

    private void unlock() {
        locks.forEach(HeldLock::close);
        changes().forEach(change -> {
            if (change instanceof TableChange.Leave leave) {
                leave.move().unlocked();
            }
        });
    }

    /** Whether this commit is the way back from an entry that cannot be applied. */
    private boolean takesBack(long version, LogEntry stuck) {
        return changes()
                .allMatch(change -> stuck.changeTo(change.table().id()).isPresent()
                        && ((change instanceof TableChange.Restore restore && restore.version() < version)
                                || (change instanceof TableChange.Drop drop
                                        && drop.purges()
                                        && stuck.transaction() == null)));
    }

    /** Names before locations, each in order, so that no two commits wait for each other. */
    private void lock() {
        namedLocations.keySet().forEach(name -> locks.push(tables.names().lock(name, context, this::takesBack)));
        changesByLocation.forEach((location, changes) -> {
            TableChange first = changes.get(0);
            locks.push(tables.lockAndSettle(
                    location, first.table().name().toString(), first.operation(), context, this::takesBack));
        });
    }

    private Outcome check() {
        // First, so that the loser of two replacements hears of the conflict, and not of a name that is taken.
        leaving.keySet().forEach(tables::requireStill);
        for (List<TableChange> changes : changesByLocation.values()) {
            Set<TableId> checked = new HashSet<>();
            for (TableChange change : changes) {
                TableDefinition table = change.table();
                table.requireWritable();
                if (!checked.add(table.id())) {
                    continue;
                }
                if (change instanceof TableChange.Leave) {
                    tables.requireStill(table, table::equals);
                } else if (change instanceof TableChange.Alter) {
                    tables.requireStill(table.id());
                } else if (change.takesName()) {
                    if (!mayTakeName(change)) {
                        return Outcome.UNCHANGED;
                    }
                } else if (!change.givesUpName()) {
                    tables.requireStill(table, now -> now.readsFilesOf(table));
                }
                if (writeId != null
                        && new WriteIds(tables.storage(), tables.log(table.location()))
                                .wasCommitted(table.id(), writeId)) {
                    return Outcome.REPEATED;
                }
            }
        }
        reads.forEach(read -> read.check(tables.log(read.table().location())));
        staging.forEach((location, directory) -> {
            if (!directory.isLeased()) {
                throw Condition.CONCURRENT_WRITE.error("The lease on the staging directory in "
                        + tables.log(location).location() + " was lost. Nothing was changed; run the statement again.");
            }
        });
        return Outcome.COMMITTED;
    }

    /** False if the name is taken and the statement allows that. */
    private boolean mayTakeName(TableChange change) {
        TableDefinition table = change.table();
        IfExists ifExists = change instanceof TableChange.Create create ? create.ifExists() : IfExists.FAIL;
        TableDefinition existing = tables.catalog().table(table.name()).orElse(null);
        if (existing == null
                || leaving.containsKey(existing.id())
                || (ifExists == IfExists.REPLACE_VIEW && existing.view() != null)) {
            boolean adoptsFiles = leaving.containsValue(table.location())
                    || change instanceof TableChange.Undrop
                    || (change instanceof TableChange.Arrive arrive
                            && !arrive.move().movesFiles());
            if (!table.external() && !adoptsFiles) {
                tables.requireEmptyLocation(table);
            }
            return true;
        }
        if (ifExists == IfExists.IGNORE) {
            return false;
        }
        throw ifExists.refusal(table.name());
    }

    private List<Prepared> prepare(@Nullable String transaction, List<TableChange> earlier) {
        List<TableDefinition> dropped = changes()
                .filter(change ->
                        change instanceof TableChange.Drop && !change.table().external())
                .map(TableChange::table)
                .toList();
        EntryPlanner.Circumstances circumstances = new EntryPlanner.Circumstances(
                leaving.keySet(),
                dropped.isEmpty() ? Map.of() : OwnedFiles.of(tables, dropped),
                reads,
                earlier,
                context.settings());
        List<Prepared> entries = new ArrayList<>();
        changesByLocation.forEach((location, changes) -> {
            TableLog log = tables.log(location);
            long version = log.newest() + 1;
            EntryPlanner planner = new EntryPlanner(tables, log, version, circumstances);
            entries.add(new Prepared(
                    location, log, version, planner.plan(changes, transaction, writeId), planner.skippedAll()));
        });
        refuseTakingTwice(entries);
        // So that other engines never find a name missing as it passes from one location to another.
        entries.sort(
                Comparator.comparing(prepared -> prepared.entry.tables().get(0).created() == null));
        return entries;
    }

    /** Each of two tables whose locations overlap would put its own rewrite in the place of one file. */
    private void refuseTakingTwice(List<Prepared> entries) {
        if (entries.size() < 2 || !leaving.isEmpty()) {
            return;
        }
        Map<Path, Path> resolved = new HashMap<>();
        Set<Path> taken = new HashSet<>();
        for (Prepared one : entries) {
            for (FileMove move : one.entry.retired()) {
                Path file = one.log.file(move.from());
                if (!taken.add(Storage.child(
                        resolved.computeIfAbsent(file.getParent(), tables.storage()::resolve), file.getName()))) {
                    throw Condition.UNSUPPORTED_FEATURE.error(
                            "One commit cannot replace " + file + " through two tables. Commit them apart.");
                }
            }
        }
    }

    private void record(List<Prepared> entries, @Nullable String transaction) {
        namedLocations.forEach((name, locations) -> {
            announced.add(name);
            tables.names().announce(name, locations, context);
        });
        for (Prepared one : entries) {
            for (LogEntry.CatalogChange change : one.entry.tables()) {
                if (change.isUndroppable()) {
                    tables.dropped().note(change.table().name(), one.location, one.version);
                }
            }
        }
        context.cancellation().check();
        if (transaction == null) {
            Prepared only = entries.get(0);
            passCommitPoint(
                    () -> only.log.append(only.version, only.entry, syncs::require), () -> only.log.has(only.version));
        } else {
            for (Prepared prepared : entries) {
                requireWon(prepared.log.append(prepared.version, prepared.entry, syncs::require));
            }
            passCommitPoint(
                    () -> tables.transactions().decide(transaction, true),
                    () -> tables.transactions().isCommitted(transaction));
        }
    }

    /** A step that fails may have made its file all the same, and then the commit stands. */
    private void passCommitPoint(BooleanSupplier record, BooleanSupplier isRecorded) {
        mayHaveCommitted = true;
        try {
            mayHaveCommitted = record.getAsBoolean();
        } catch (SkepException failure) {
            try {
                mayHaveCommitted = isRecorded.getAsBoolean();
            } catch (SkepException unknown) {
                throw Condition.COMMIT_STATE_UNKNOWN.error(
                        "The statement may or may not be committed, and will be whole either way. " + failure.detail()
                                + " See DESCRIBE HISTORY before running it again.",
                        failure);
            }
            throw mayHaveCommitted ? incomplete(failure) : failure;
        }
        requireWon(mayHaveCommitted);
    }

    private void apply(List<Prepared> entries, @Nullable String transaction) {
        try {
            for (Prepared one : entries) {
                if (Objects.equals(one.entry.abandons(), true)) {
                    one.log.markDone(one.version - 1);
                }
                new EntryApplier(tables, one.log, context.profile()).apply(one.version, one.entry);
            }
        } catch (RuntimeException | OutOfMemoryError failure) {
            if (failure instanceof SkepException refusal
                    && new RefusedEntry(tables, entries.get(0).log, entries.get(0).entry)
                            .withdraw(entries.get(0).version, refusal)) {
                mayHaveCommitted = false;
                throw refusal;
            }
            throw incomplete(failure);
        }
        applied = true;
        context.profile()
                .time(
                        Phase.CLEAN_UP,
                        () -> tables.quietly(() -> {
                            if (transaction != null) {
                                entries.forEach(prepared -> prepared.log.sync());
                                tables.transactions().forget(transaction);
                            }
                            entries.forEach(prepared -> new Retention(tables.storage(), prepared.log)
                                    .expireSome(tables.retain(), prepared.version, prepared.entry));
                        }));
    }

    private static void requireWon(boolean won) {
        if (!won) {
            throw Condition.CONCURRENT_WRITE.error(
                    "Another writer took over the table's lock. Nothing was changed; run the statement again.");
        }
    }

    private SkepException incomplete(Throwable cause) {
        return Condition.COMMIT_INCOMPLETE.error(
                "The statement is committed and will be completed by the next use of the table; do not run it again. "
                        + (cause instanceof SkepException known ? known.detail() : cause)
                        + " " + Tables.wayBack(committed.get(0).version, committed.get(0).entry),
                cause);
    }
}
