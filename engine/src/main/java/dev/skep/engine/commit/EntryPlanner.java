package dev.skep.engine.commit;

import dev.skep.engine.catalog.TableDefinition;
import dev.skep.engine.catalog.TableId;
import dev.skep.engine.commit.LogEntry.CatalogChange;
import dev.skep.engine.error.Condition;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.FileStatus;
import org.jspecify.annotations.Nullable;

/** Works out, under the lock, the log entry for a transaction's changes at one location. */
final class EntryPlanner {
    private final Tables tables;
    private final TableLog log;
    private final long version;
    private final Map<String, FileMove> retired = new LinkedHashMap<>();
    private final List<FileMove> added = new ArrayList<>();
    private long rows;
    private boolean skippedAll = true;

    EntryPlanner(Tables tables, TableLog log, long version) {
        this.tables = tables;
        this.log = log;
        this.version = version;
    }

    LogEntry plan(List<TableChange> changes, @Nullable String transaction, @Nullable WriteId writeId) {
        Map<TableId, List<TableChange>> byTable = changes.stream()
                .collect(Collectors.groupingBy(change -> change.table().id(), LinkedHashMap::new, Collectors.toList()));
        List<CatalogChange> catalog =
                byTable.values().stream().map(this::planTable).toList();
        if (byTable.size() > 1 && !retired.isEmpty()) {
            throw Condition.UNSUPPORTED_FEATURE.error("One commit cannot replace rows at " + log.location()
                    + " and write there through another table too. Commit them apart.");
        }
        String operation =
                changes.stream().map(TableChange::operation).distinct().collect(Collectors.joining(", "));
        LogEntry entry = new LogEntry(
                System.currentTimeMillis(),
                operation,
                rows,
                List.copyOf(retired.values()),
                added,
                catalog,
                transaction,
                writeId);
        // A move that cannot work must fail now: past the commit point it would hold up every writer of the table.
        Set<String> directories = entry.touchedPartitions();
        catalog.forEach(change -> directories.addAll(change.addedPartitions()));
        directories.forEach(directory -> tables.storage().checkWritable(log.file(directory)));
        return entry;
    }

    /** After {@link #plan}: whether IF NOT EXISTS found that a rival had left nothing to do. */
    boolean skippedAll() {
        return skippedAll;
    }

    private CatalogChange planTable(List<TableChange> changes) {
        TableDefinition table = changes.get(0).table();
        Draft draft = new Draft(tables.stored(table));
        TableDefinition created = null;
        LogEntry.Drop drop = LogEntry.Drop.NO;
        String whenMissing = "was deleted from staging by another program";
        for (TableChange change : changes) {
            boolean skipped = false;
            if (change instanceof TableChange.Write write) {
                skipped = !draft.apply(write);
            } else if (change instanceof TableChange.Restore restore) {
                draft.undo(entriesToUndo(restore), table.id());
                whenMissing = "is no longer retained";
            } else if (change instanceof TableChange.Create) {
                created = table;
            } else {
                drop = table.external() ? LogEntry.Drop.KEEPING_FILES : LogEntry.Drop.WITH_FILES;
            }
            skippedAll &= skipped;
        }
        for (DataFile file : draft.replacedFiles()) {
            String place = Retention.retiredDirectory(version) + "/" + retired.size() + ".retired";
            retired.putIfAbsent(file.path(), new FileMove(file.path(), place, file.bytes()));
        }
        for (FileMove move : draft.newFiles()) {
            FileStatus source = tables.storage().status(log.file(move.from()));
            if (source == null || source.getLen() != move.bytes()) {
                throw Condition.MISSING_DATA_FILE.error("The file " + log.file(move.from()) + ", needed as " + move.to()
                        + ", " + whenMissing + ". Nothing was changed.");
            }
            added.add(move);
        }
        rows += draft.rows();
        Map<Boolean, List<String>> partitions = draft.partitionChanges();
        return new CatalogChange(
                table.id(),
                created,
                drop,
                partitions.getOrDefault(true, List.of()),
                partitions.getOrDefault(false, List.of()));
    }

    private List<LogEntry> entriesToUndo(TableChange.Restore restore) {
        TableId table = restore.table().id();
        String refusal = "Cannot restore " + table.name() + " to version " + restore.version() + ": ";
        if (restore.version() < 1 || restore.version() >= version) {
            throw Condition.VERSION_NOT_FOUND.error(refusal + "there is no such version. See DESCRIBE HISTORY.");
        }
        List<LogEntry> entries = log.committedAfter(restore.version())
                .orElseThrow(() -> Condition.VERSION_NOT_FOUND.error(refusal + "it is no longer retained."));
        if (entries.stream()
                .anyMatch(entry ->
                        entry.changeTo(table).filter(CatalogChange::changesName).isPresent())) {
            throw Condition.VERSION_NOT_FOUND.error(refusal + "the table and its schema were defined after that.");
        }
        return entries;
    }
}
