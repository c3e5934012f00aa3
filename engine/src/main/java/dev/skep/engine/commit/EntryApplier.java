package dev.skep.engine.commit;

import dev.skep.engine.catalog.Catalog;
import dev.skep.engine.catalog.Partition;
import dev.skep.engine.catalog.TableDefinition;
import dev.skep.engine.catalog.TableId;
import dev.skep.engine.commit.LogEntry.CatalogChange;
import dev.skep.engine.profile.Phase;
import dev.skep.engine.profile.Profile;
import dev.skep.engine.storage.Storage;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.Path;

/** Carries out a committed entry. It may be repeated from any point, by any process that holds the lock. */
final class EntryApplier {
    private final Tables tables;
    private final Storage storage;
    private final Catalog catalog;
    private final TableLog log;
    private final Profile profile;
    private final Set<Path> unsynced = ConcurrentHashMap.newKeySet();
    private final Map<String, Boolean> madeDirectories = new ConcurrentHashMap<>();

    EntryApplier(Tables tables, TableLog log, Profile profile) {
        this.tables = tables;
        storage = tables.storage();
        catalog = tables.catalog();
        this.log = log;
        this.profile = profile;
    }

    void apply(long version, LogEntry entry) {
        apply(version, entry, entry);
    }

    /** Carries out only what is left of {@code recorded}. */
    void apply(long version, LogEntry entry, LogEntry recorded) {
        Runnable update = () -> entry.tables().forEach(change -> updateCatalog(change, recorded));
        // A metastore may refuse to drop a table, and must be heard before the files go.
        boolean dropsFirst = catalog.isShared() && recorded.onlyDrops();
        if (dropsFirst) {
            profile.time(Phase.CATALOG_UPDATE, update);
        }
        profile.time(Phase.MOVE, () -> moveFiles(entry, recorded));
        // A remote lock lapses if its holder stalls. Whoever wrote a later entry has finished this one.
        if (!Storage.isLocal(log.state("lock")) && log.newest() > version) {
            return;
        }
        if (catalog.isShared() && !dropsFirst) {
            profile.time(Phase.CATALOG_UPDATE, update);
        }
        profile.time(Phase.MOVE, () -> removeRemains(entry, recorded));
        if (!catalog.isShared()) {
            profile.time(Phase.CATALOG_UPDATE, update);
        }
        log.markDone(version);
    }

    private void moveFiles(LogEntry entry, LogEntry recorded) {
        for (LogEntry.Directory directory : entry.made()) {
            makeDirectory(directory.name());
            if (directory.access() != null) {
                storage.permissions().grant(log.file(directory.name()), directory.access());
            }
        }
        // A replaced file that another program has deleted is as good as retired.
        storage.forEach(log.location(), entry.retired(), move -> move(move, false));
        Map<Boolean, List<FileMove>> isMarker = entry.added().stream()
                .collect(Collectors.partitioningBy(move -> move.to().equals("_SUCCESS")));
        for (List<FileMove> moves :
                List.of(isMarker.getOrDefault(false, List.of()), isMarker.getOrDefault(true, List.of()))) {
            storage.forEach(log.location(), moves, move -> move(move, true));
        }
        // Those that were made are among the unsynced already.
        recorded.touchedDirectories().stream()
                .filter(directory -> !madeDirectories.containsKey(directory))
                .map(log::file)
                .filter(directory -> Storage.isLocal(directory) && storage.exists(directory))
                .forEach(unsynced::add);
        for (CatalogChange change : entry.tables()) {
            change.addedDirectories().forEach(this::makeDirectory);
            if (change.created() != null && !change.created().external()) {
                makeDirectory("");
            }
        }
        storage.syncer().sync(unsynced);
    }

    private void removeRemains(LogEntry entry, LogEntry recorded) {
        boolean vacates = false;
        for (CatalogChange change : entry.tables()) {
            if (change.remains() == LogEntry.Remains.PURGED) {
                Retention retention = new Retention(storage, log);
                retention.free(recorded, !change.table().equals(TableId.DIRECTORY));
                if (!change.droppedPartitions().isEmpty()) {
                    retention.purgeFrom(Set.copyOf(change.droppedDirectories()));
                }
            }
            if (change.drop() == LogEntry.Drop.WITH_FILES) {
                purge(change);
            }
            vacates |= change.drop().givesUpDirectory();
        }
        List<String> removed =
                entry.removed().stream().map(LogEntry.Directory::name).toList();
        if (vacates && removed.contains("")) {
            removeStaging();
        }
        removed.forEach(log::removeIfEmpty);
        if (vacates && storage.exists(log.location().getParent())) {
            storage.syncer().sync(List.of(log.location().getParent()));
        }
    }

    private void purge(CatalogChange change) {
        Optional<TableDefinition> table = Optional.ofNullable(change.dropped())
                .map(LogEntry.Dropped::definition)
                .or(() -> catalog.table(change.table().name()));
        if (table.isEmpty()) {
            return;
        }
        OwnedFiles owned = OwnedFiles.treeOf(tables, table.get());
        Retention retention = new Retention(storage, log);
        // With the directory go those from before it was replaced or renamed, but not the tables that can come back.
        log.retained().stream()
                .filter(earlier ->
                        earlier.changeTo(change.table()).isPresent() || (owned.isInTree("") && !earlier.onlyDrops()))
                .forEach(earlier -> retention.free(earlier, true));
        storage.forEach(log.location(), owned.inTree(), file -> storage.delete(log.file(file.path())));
        if (owned.isInTree("")) {
            removeStaging();
            owned.directories().forEach(log::removeIfEmpty);
        }
    }

    /** Another engine's. Skep's own is removed by its writer, who may yet commit to a table of this location. */
    private void removeStaging() {
        if (storage.isDirectory(log.location())) {
            storage.names(log.location()).stream()
                    .filter(name -> name.startsWith(StagingDirectory.ANY_ENGINES)
                            && !StagingDirectory.isLeased(storage, log, name))
                    .forEach(name -> storage.deleteTree(log.file(name)));
        }
    }

    private void move(FileMove move, boolean required) {
        Path source = log.file(move.from());
        Path target = log.file(move.to());
        boolean leaves = TableLog.isOutside(move.to());
        if (leaves && !required && !storage.exists(source) && !storage.isLink(source)) {
            // The other location's entry has moved it, and that table may be gone by now.
            return;
        }
        makeDirectory(FileMove.directoryOf(move.to()));
        boolean moved = storage.transfers().tryTransfer(source, target);
        if (!moved && !storage.exists(target) && !storage.isLink(target) && (required || storage.exists(source))) {
            throw storage.refusedMove(source, target);
        }
    }

    /** Its parents are synced even if they were there, since a crashed attempt may have made them. */
    private void makeDirectory(String directory) {
        madeDirectories.computeIfAbsent(directory, name -> {
            makeNewDirectory(name);
            return true;
        });
    }

    private void makeNewDirectory(String directory) {
        Path made = log.file(directory);
        storage.makeDirectories(made, unsynced);
        unsynced.add(made);
        if (directory.isEmpty() || TableLog.isOutside(directory)) {
            return;
        }
        for (String path = FileMove.directoryOf(directory); !path.isEmpty(); path = FileMove.directoryOf(path)) {
            unsynced.add(log.file(path));
        }
        unsynced.add(log.location());
    }

    private void updateCatalog(CatalogChange change, LogEntry recorded) {
        WriteId writeId = recorded.writeId();
        if (writeId != null) {
            new WriteIds(storage, log).record(change.table(), writeId);
        }
        if (change.table().equals(TableId.DIRECTORY)) {
            return;
        }
        if (change.drop() != LogEntry.Drop.NO) {
            catalog.dropTable(change.table());
            return;
        }
        TableDefinition definition = change.definition();
        String archive = change.dropped() == null ? null : change.dropped().archive();
        if (definition != null && archive != null) {
            catalog.revive(definition, archive);
        } else if (definition != null) {
            catalog.putTable(definition, change.predecessor());
        }
        Map<String, Partition> put = new LinkedHashMap<>();
        change.addedPartitions().forEach(name -> put.put(name, new Partition(name, null)));
        for (LogEntry.Placement placement : change.placements()) {
            String name = placement.partition();
            if (!placement.after().equals(placement.before())) {
                put.put(
                        name,
                        new Partition(name, placement.after().equals(name) ? null : log.locationOf(placement.after())));
            }
        }
        change.droppedPartitions().forEach(put::remove);
        catalog.changePartitions(change.table(), put.values(), change.droppedPartitions());
        if (catalog.isShared() && !recorded.touchedPartitions().isEmpty()) {
            catalog.noteWrite(change.table(), recorded.touchedPartitions(), Set.copyOf(change.reformatted()));
        }
    }
}
