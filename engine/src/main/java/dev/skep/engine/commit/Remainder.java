package dev.skep.engine.commit;

import dev.skep.engine.catalog.Predecessor;
import dev.skep.engine.catalog.TableDefinition;
import dev.skep.engine.catalog.TableId;
import dev.skep.engine.commit.LogEntry.CatalogChange;
import dev.skep.engine.storage.Storage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * What is left to do of a pending entry whose table is in a metastore. Other engines may have written, dropped or
 * created the table since. Their work came after the commit, so it prevails.
 */
final class Remainder {
    private final Tables tables;
    private final Storage storage;
    private final TableLog log;
    private final LogEntry entry;
    /** The directories of new partitions that another engine has added first, and those that it gave them. */
    private final Map<String, String> redirected = new HashMap<>();

    Remainder(Tables tables, TableLog log, LogEntry entry) {
        this.tables = tables;
        storage = tables.storage();
        this.log = log;
        this.entry = entry;
    }

    LogEntry find() {
        List<FileMove> staged = entry.added().stream().filter(this::hasSource).toList();
        boolean wiped = !entry.added().isEmpty()
                && staged.isEmpty()
                && entry.added().stream().noneMatch(move -> storage.exists(log.file(move.to())));
        List<CatalogChange> changes = new ArrayList<>();
        boolean overtaken = false;
        for (CatalogChange change : entry.tables()) {
            if (change.table().equals(TableId.DIRECTORY)) {
                return entry;
            }
            TableDefinition now = tables.catalog().table(change.table().name()).orElse(null);
            if (change.drop() != LogEntry.Drop.NO) {
                CatalogChange left = ofDrop(change, now);
                overtaken |= left.drop() != change.drop() && entry.onlyDrops();
                changes.add(left);
            } else if (!wiped && applies(change, now)) {
                changes.add(ofPartitions(change));
            } else {
                LoggerFactory.getLogger(Remainder.class)
                        .warn(
                                "Another engine has overtaken an unfinished commit to {}",
                                change.table().name());
            }
        }
        // The files of a table that is gone are moved only if stopping would leave half of a change.
        boolean abandoned = changes.isEmpty()
                && entry.transaction() == null
                && staged.size() == entry.added().size()
                && entry.retired().stream().noneMatch(move -> storage.exists(log.file(move.to())));
        // New files move after the old ones, so what has an old one's name now is another engine's.
        boolean hasRetired = staged.size() < entry.added().size();
        return new LogEntry(
                entry.timeMillis(),
                entry.operation(),
                entry.rows(),
                abandoned || hasRetired || overtaken
                        ? List.of()
                        : entry.retired().stream().filter(this::hasSource).toList(),
                abandoned ? List.of() : arrivals(new HashSet<>(staged)),
                changes,
                entry.transaction(),
                entry.writeId(),
                entry.inMetastore(),
                abandoned || changes.isEmpty() ? List.of() : entry.made(),
                overtaken || changes.isEmpty() ? List.of() : removable(changes),
                entry.abandons());
    }

    /** The directories of partitions that another engine has kept in the catalog stay. */
    private List<LogEntry.Directory> removable(List<CatalogChange> left) {
        Set<String> kept = new HashSet<>();
        entry.tables().forEach(change -> kept.addAll(change.droppedDirectories()));
        left.forEach(change -> change.droppedDirectories().forEach(kept::remove));
        return entry.removed().stream()
                .filter(directory -> !kept.contains(directory.name()))
                .toList();
    }

    private boolean hasSource(FileMove move) {
        FileStatus source = storage.status(log.file(move.from()));
        return source != null && source.getLen() == move.bytes();
    }

    private List<FileMove> arrivals(Set<FileMove> staged) {
        List<FileMove> moves = new ArrayList<>();
        for (FileMove move : entry.added()) {
            String directory = redirected.get(FileMove.directoryOf(move.to()));
            if (directory != null && (staged.contains(move) || storage.exists(log.file(move.to())))) {
                moves.add(new FileMove(
                        staged.contains(move) ? move.from() : move.to(),
                        FileMove.within(directory, FileMove.nameOf(move.to())),
                        move.bytes()));
            } else if (staged.contains(move)) {
                moves.add(move);
            }
        }
        return moves;
    }

    private static boolean applies(CatalogChange change, @Nullable TableDefinition now) {
        if (now == null) {
            return change.created() != null;
        }
        Predecessor predecessor = change.predecessor();
        return now.id().equals(change.table())
                || (predecessor != null && now.id().equals(predecessor.table().id()));
    }

    /** Once the record is gone, the directory may be another table's. */
    private CatalogChange ofDrop(CatalogChange change, @Nullable TableDefinition now) {
        if (!change.drop().givesUpDirectory()
                || (now == null ? !hasNewerFile(log.location()) : now.id().equals(change.table()))) {
            return change;
        }
        return new CatalogChange(
                change.table(),
                null,
                null,
                LogEntry.Drop.KEEPING_FILES,
                List.of(),
                List.of(),
                List.of(),
                LogEntry.Remains.KEPT,
                null,
                List.of(),
                null);
    }

    private boolean hasNewerFile(Path directory) {
        return storage.visibleChildren(directory).stream()
                .anyMatch(child -> child.isDirectory()
                        ? hasNewerFile(child.getPath())
                        : child.getModificationTime() > entry.timeMillis());
    }

    /** Leaves alone the partitions that another engine has added or filled. */
    private CatalogChange ofPartitions(CatalogChange change) {
        Set<String> existing = tables.catalog().existingPartitions(change.table(), change.addedPartitions());
        Map<String, String> locations = tables.catalog().partitionLocations(change.table(), existing);
        List<String> directories = change.addedDirectories();
        for (int i = 0; i < directories.size(); i++) {
            String name = change.addedPartitions().get(i);
            String theirs = locations.containsKey(name) ? log.nameOf(locations.get(name)) : name;
            if (existing.contains(name) && !theirs.equals(directories.get(i))) {
                redirected.put(directories.get(i), theirs);
            }
        }
        Set<String> theirs = new HashSet<>(existing);
        if (change.remains() != LogEntry.Remains.KEPT) {
            Set<Path> retired =
                    entry.retired().stream().map(move -> log.file(move.from())).collect(Collectors.toSet());
            List<String> emptied = change.droppedDirectories();
            for (int i = 0; i < emptied.size(); i++) {
                if (storage.visibleChildren(log.file(emptied.get(i))).stream()
                        .anyMatch(file -> file.isFile()
                                && file.getModificationTime() > entry.timeMillis()
                                && !retired.contains(file.getPath()))) {
                    theirs.add(change.droppedPartitions().get(i));
                }
            }
        }
        return new CatalogChange(
                change.table(),
                change.created(),
                change.altered(),
                change.drop(),
                change.addedPartitions().stream()
                        .filter(name -> !theirs.contains(name))
                        .toList(),
                change.droppedPartitions().stream()
                        .filter(name -> !theirs.contains(name))
                        .toList(),
                change.placements().stream()
                        .filter(placement -> !theirs.contains(placement.partition()))
                        .toList(),
                change.remains(),
                change.predecessor(),
                change.reformatted(),
                change.dropped());
    }
}
