package dev.skep.engine.commit;

import dev.skep.engine.catalog.Catalog;
import dev.skep.engine.commit.LogEntry.CatalogChange;
import dev.skep.engine.profile.Phase;
import dev.skep.engine.profile.Profile;
import dev.skep.engine.storage.Storage;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Carries out a committed entry. It may be repeated from any point, by any process that holds the lock. */
final class EntryApplier {
    private final Storage storage;
    private final Catalog catalog;
    private final TableLog log;
    private final Profile profile;
    private final Set<Path> unsynced = new HashSet<>();
    private final Set<String> madeDirectories = new HashSet<>();

    EntryApplier(Tables tables, TableLog log, Profile profile) {
        storage = tables.storage();
        catalog = tables.catalog();
        this.log = log;
        this.profile = profile;
    }

    void apply(long version, LogEntry entry) {
        profile.time(Phase.MOVE, () -> moveFiles(entry));
        profile.time(
                Phase.CATALOG_UPDATE, () -> entry.tables().forEach(change -> updateCatalog(change, entry.writeId())));
        log.markDone(version);
    }

    private void moveFiles(LogEntry entry) {
        // A replaced file that another program has deleted is as good as retired.
        entry.retired().forEach(move -> move(move, false));
        entry.added().forEach(move -> move(move, true));
        entry.touchedPartitions().stream()
                .filter(partition -> madeDirectories.contains(partition) || storage.exists(log.file(partition)))
                .forEach(partition -> unsynced.add(log.file(partition)));
        for (CatalogChange change : entry.tables()) {
            change.addedPartitions().forEach(this::makeDirectory);
            if (change.created() != null && !change.created().external()) {
                makeDirectory("");
            }
        }
        storage.syncer().sync(unsynced);
        for (CatalogChange change : entry.tables()) {
            change.droppedPartitions().forEach(this::removeEmptyDirectories);
            if (change.drop() == LogEntry.Drop.WITH_FILES) {
                storage.deleteTree(log.location());
                if (storage.exists(log.location().getParent())) {
                    storage.syncer().sync(List.of(log.location().getParent()));
                }
            }
        }
    }

    private void move(FileMove move, boolean required) {
        makeDirectory(FileMove.partitionOf(move.to()));
        Path source = log.file(move.from());
        Path target = log.file(move.to());
        if (!storage.tryMove(source, target) && !storage.exists(target) && (required || storage.exists(source))) {
            throw storage.refusedMove(source, target);
        }
    }

    /** Its parents are synced even if they were there, since a crashed attempt may have made them. */
    private void makeDirectory(String directory) {
        if (madeDirectories.add(directory)) {
            storage.makeDirectories(log.file(directory), unsynced);
            for (String path = directory; !path.isEmpty(); path = FileMove.partitionOf(path)) {
                unsynced.add(log.file(path));
            }
            unsynced.add(log.location());
        }
    }

    private void removeEmptyDirectories(String partition) {
        String directory = partition;
        while (!directory.isEmpty() && storage.delete(log.file(directory))) {
            directory = FileMove.partitionOf(directory);
        }
    }

    private void updateCatalog(CatalogChange change, @Nullable WriteId writeId) {
        if (writeId != null) {
            new WriteIds(storage, log).record(change.table(), writeId);
        }
        catalog.changePartitions(change.table(), change.addedPartitions(), change.droppedPartitions());
        if (change.created() != null) {
            catalog.putTable(change.created());
        }
        if (change.drop() != LogEntry.Drop.NO) {
            catalog.dropTable(change.table());
        }
    }
}
