package dev.skep.engine.commit;

import static java.util.Objects.requireNonNull;

import dev.skep.engine.catalog.TableDefinition;
import dev.skep.engine.commit.LogEntry.CatalogChange;
import dev.skep.engine.error.Condition;
import dev.skep.engine.storage.Storage;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Plans the moves that take back earlier entries of a table's log, for RESTORE and UNDROP. */
final class Reversal {
    static final String EXPIRED = "is no longer retained";

    private final Tables tables;
    private final TableDefinition table;
    private final TableLog log;
    private final Draft draft;
    private final FilePlan files;

    Reversal(Tables tables, TableDefinition table, Draft draft, FilePlan files) {
        this.tables = tables;
        this.table = table;
        this.draft = draft;
        this.files = files;
        log = tables.log(table.location());
    }

    void restore(TableChange.Restore restore) {
        List<LogEntry> entries = entriesToUndo(restore);
        requireNoneRewritten(restore, entries);
        draft.undo(entries, file -> tables.storage().exists(log.file(file)));
        entries.forEach(this::remakeDirectories);
    }

    /** Returns what the entry kept of the table. */
    LogEntry.Dropped undrop(long version) {
        LogEntry entry = log.read(version);
        if (entry == null || !DroppedTables.isLastWord(log, version, table.id())) {
            throw Tables.droppedMeanwhile(table.id());
        }
        CatalogChange gone = entry.changeTo(table.id()).orElseThrow();
        LogEntry.Dropped dropped = requireNonNull(gone.dropped());
        List<String> directories = gone.droppedDirectories();
        for (int i = 0; i < directories.size(); i++) {
            draft.place(gone.droppedPartitions().get(i), directories.get(i));
        }
        if (gone.drop() != LogEntry.Drop.RETIRED) {
            return dropped;
        }
        Map<String, FileMove> back = new LinkedHashMap<>();
        entry.retired().stream()
                .filter(move -> !Retirement.isRetired(move.from()))
                .forEach(move -> back.put(move.from(), new FileMove(move.to(), move.from(), move.bytes())));
        requireNoNewFiles(table.partitionColumnCount() == 0 ? List.of("") : directories, back.keySet(), entry);
        for (FileMove move : back.values()) {
            // A table that shared the directory, and was dropped with this one, may have come back first.
            if (tables.storage().exists(log.file(move.from()))
                    || !tables.storage().exists(log.file(move.to()))) {
                move.requireSource(tables.storage(), log, EXPIRED);
                files.arrive(move);
            }
        }
        remakeDirectories(entry);
        return dropped;
    }

    private List<LogEntry> entriesToUndo(TableChange.Restore restore) {
        String refusal = "Cannot restore " + table.name() + " to version " + restore.version() + ": ";
        if (restore.version() > log.newest()) {
            throw Condition.VERSION_NOT_FOUND.error(refusal + "there is no such version. See DESCRIBE HISTORY.");
        }
        List<LogEntry> entries = log.committedAfter(restore.version())
                .orElseThrow(() -> Condition.VERSION_NOT_FOUND.error(refusal + "it is no longer retained."));
        if (entries.stream()
                .anyMatch(entry -> entry.changeTo(table.id())
                        .filter(CatalogChange::redefines)
                        .isPresent())) {
            throw Condition.VERSION_NOT_FOUND.error(refusal + "the table and its schema were defined after that.");
        }
        if (!entries.isEmpty() && Objects.equals(entries.get(0).abandons(), true)) {
            throw Condition.VERSION_NOT_FOUND.error(refusal + "that commit was taken back unfinished.");
        }
        return entries;
    }

    /** A file to be taken back that is gone may live on in newer ones of another writer's, which would stay. */
    private void requireNoneRewritten(TableChange.Restore restore, List<LogEntry> entries) {
        Storage storage = tables.storage();
        Set<String> known = new HashSet<>();
        Map<String, Long> addedAt = new HashMap<>();
        for (LogEntry entry : entries) {
            entry.retired().forEach(move -> addedAt.remove(move.from()));
            entry.added().forEach(move -> addedAt.put(move.to(), entry.timeMillis()));
            entry.added().forEach(move -> known.add(move.to()));
        }
        addedAt.forEach((file, timeMillis) -> {
            String directory = FileMove.directoryOf(file);
            if (!storage.exists(log.file(file))
                    && storage.visibleChildren(log.file(directory)).stream()
                            .anyMatch(other -> other.isFile()
                                    && other.getModificationTime() > timeMillis
                                    && !known.contains(FileMove.within(
                                            directory, other.getPath().getName())))) {
                throw Condition.MISSING_DATA_FILE.error(
                        "Cannot restore " + table.name() + " to version " + restore.version()
                                + ", since another writer has replaced " + log.file(file) + ". Nothing was changed.");
            }
        });
    }

    /** The table's rows must not mix with files that have come to its directories since it left them. */
    private void requireNoNewFiles(List<String> directories, Set<String> own, LogEntry drop) {
        Set<String> left = new HashSet<>();
        drop.removed().forEach(directory -> left.add(directory.name()));
        own.forEach(file -> left.add(FileMove.directoryOf(file)));
        FileSelection selection = FileSelection.of(table);
        draft.filesBelow(directories.stream().filter(left::contains).toList()).values().stream()
                .flatMap(List::stream)
                .filter(file -> selection.includes(file) && !isSameFile(file, drop))
                .findFirst()
                .ifPresent(file -> {
                    throw Condition.LOCATION_ALREADY_EXISTS.error("Cannot bring back " + table.name() + ", since "
                            + log.file(file.path()) + " has come to lie in its directory. Move that away first.");
                });
    }

    private boolean isSameFile(DataFile file, LogEntry drop) {
        return drop.retired().stream()
                .anyMatch(move -> move.from().equals(file.path())
                        && move.bytes() == file.bytes()
                        && !tables.storage().exists(log.file(move.to())));
    }

    private void remakeDirectories(LogEntry entry) {
        entry.removed().stream()
                .filter(directory -> !directory.name().startsWith(Retirement.RETIRED))
                .filter(directory -> !tables.storage().exists(log.file(directory.name())))
                .forEach(files::make);
    }
}
