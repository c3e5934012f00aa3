package dev.skep.engine.commit;

import dev.skep.connector.Filter;
import dev.skep.engine.catalog.TableDefinition;
import dev.skep.engine.error.Condition;
import dev.skep.engine.storage.Storage;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns a statement's changes of partitions into those of a draft. */
final class PartitionEdits implements PartitionEditor {
    private final Storage storage;
    private final TableLog log;
    private final Draft draft;
    private final FilePlan files;
    private final SharedPlaces shared;
    private final FileSelection selection;
    private LogEntry.Remains remains = LogEntry.Remains.RETIRED;

    PartitionEdits(Tables tables, TableDefinition table, Draft draft, FilePlan files, SharedPlaces shared) {
        storage = tables.storage();
        log = tables.log(table.location());
        this.draft = draft;
        this.files = files;
        this.shared = shared;
        selection = FileSelection.of(table);
    }

    LogEntry.Remains remains() {
        return remains;
    }

    @Override
    public void add(String partition, @Nullable String location) {
        draft.place(partition, location == null ? partition : log.nameOf(location));
    }

    @Override
    public void setLocation(String partition, String location) {
        add(partition, location);
    }

    @Override
    public void drop(Collection<String> partitions, LogEntry.Remains fate) {
        remains = fate;
        if (fate != LogEntry.Remains.KEPT && !partitions.isEmpty()) {
            draft.empty(shared.unshared(directories(partitions)));
        }
        draft.drop(partitions);
    }

    @Override
    public void rename(String from, String to, boolean ownsFiles) {
        Map<String, String> old = directories(List.of(from));
        String directory = old.getOrDefault(from, from);
        boolean movesFiles = ownsFiles && !shared.unshared(old).isEmpty();
        if (movesFiles && !directory.equals(to)) {
            if (!filesBelow(List.of(to)).getOrDefault(to, List.of()).isEmpty()) {
                throw Condition.LOCATION_ALREADY_EXISTS.error(
                        "Cannot move the partition " + from + " to " + log.file(to) + ", which holds files.");
            }
            moveFiles(directory, to);
        } else {
            remains = LogEntry.Remains.KEPT;
        }
        draft.drop(List.of(from));
        draft.place(to, movesFiles ? to : directory);
    }

    /** Readers and RESTORE know a file by its path, so one that another file had of late gets a mark before its ending. */
    private void moveFiles(String from, String to) {
        Set<String> used = new HashSet<>();
        log.retained().forEach(entry -> entry.retired().forEach(move -> used.add(move.from())));
        makeLike(from, to);
        for (DataFile file : filesBelow(List.of(from)).getOrDefault(from, List.of())) {
            if (!selection.includes(file)) {
                continue;
            }
            String source = FileMove.directoryOf(file.path());
            for (String subdirectory : FileMove.upFrom(source, from)) {
                makeLike(subdirectory, rebased(subdirectory, from, to));
                files.remove(List.of(subdirectory));
            }
            String path = rebased(file.path(), from, to);
            if (used.contains(path)) {
                path = FileMove.within(
                        FileMove.directoryOf(path),
                        FileMove.nameOf(path).replaceFirst("(\\.v\\d+)?(?=\\.|$)", ".v" + (log.newest() + 1)));
            }
            draft.move(file, path);
        }
    }

    private static String rebased(String name, String from, String to) {
        return FileMove.within(to, from.isEmpty() ? name : name.substring(from.length() + 1));
    }

    private void makeLike(String old, String directory) {
        if (!storage.exists(log.file(directory))) {
            files.make(new LogEntry.Directory(directory, storage.permissions().of(log.file(old))));
        }
    }

    @Override
    public List<String> partitions(List<Filter> filters) {
        return draft.partitions(filters);
    }

    @Override
    public Set<String> existing(Collection<String> partitions) {
        return draft.existing(partitions);
    }

    @Override
    public Map<String, String> ownDirectories(Collection<String> partitions) {
        return draft.ownDirectories(partitions);
    }

    @Override
    public Map<String, List<DataFile>> filesBelow(Collection<String> directories) {
        return draft.filesBelow(directories);
    }
}
