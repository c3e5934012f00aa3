package dev.skep.engine.commit;

import dev.skep.connector.Filter;
import dev.skep.engine.catalog.Catalog;
import dev.skep.engine.catalog.TableDefinition;
import dev.skep.engine.error.Condition;
import dev.skep.engine.storage.Storage;
import dev.skep.engine.storage.Warehouse;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.fs.FileStatus;

/** A table as the catalog and its directories show it right now: whole only while its lock is held. */
final class StoredContents implements TableContents {
    private final Tables tables;
    private final Storage storage;
    private final Catalog catalog;
    private final TableLog log;
    private final TableDefinition table;
    private final boolean asksCatalog;

    /** With {@code hasNoPartitions}, the catalog's list of them is not read. */
    StoredContents(Tables tables, TableDefinition table, boolean hasNoPartitions) {
        this.tables = tables;
        this.table = table;
        storage = tables.storage();
        catalog = tables.catalog();
        log = tables.log(table.location());
        asksCatalog = table.partitionColumnCount() > 0 && !hasNoPartitions;
    }

    @Override
    public List<String> partitions(List<Filter> filters) {
        if (table.partitionColumnCount() == 0) {
            return List.of("");
        }
        return asksCatalog ? catalog.partitions(table.id(), filters) : List.of();
    }

    @Override
    public Set<String> existing(Collection<String> partitions) {
        if (table.partitionColumnCount() == 0) {
            return Set.copyOf(partitions);
        }
        return asksCatalog ? catalog.existingPartitions(table.id(), partitions) : Set.of();
    }

    @Override
    public Map<String, String> ownDirectories(Collection<String> partitions) {
        Map<String, String> directories = new HashMap<>();
        if (asksCatalog) {
            catalog.partitionLocations(table.id(), partitions)
                    .forEach((name, location) -> directories.put(name, log.nameOf(location)));
        }
        return directories;
    }

    @Override
    public Map<String, List<DataFile>> filesBelow(Collection<String> directories) {
        return withoutOthers(allBelow(directories));
    }

    /** The visible files below each directory, whoever's they are. */
    Map<String, List<DataFile>> allBelow(Collection<String> directories) {
        Map<String, List<DataFile>> files = Collections.synchronizedMap(new LinkedHashMap<>());
        directories.forEach(directory -> files.put(directory, List.of()));
        storage.forEach(log.location(), directories, directory -> files.put(directory, allBelow(directory)));
        return files;
    }

    /** Leaves out what lies in subdirectories that are not the table's. The catalog is read only if there are any. */
    Map<String, List<DataFile>> withoutOthers(Map<String, List<DataFile>> listed) {
        List<String> doubtful = new ArrayList<>();
        listed.forEach((directory, files) -> {
            if (!files.stream().allMatch(file -> FileSelection.plainlyBelongs(file, directory))) {
                doubtful.add(directory);
            }
        });
        if (doubtful.isEmpty()) {
            return listed;
        }
        Claims claims = new Claims(tables, doubtful.stream().map(log::file).toList());
        Map<String, List<DataFile>> kept = new LinkedHashMap<>(listed);
        for (String directory : doubtful) {
            boolean holdsTables = claims.at(log.file(directory)).stream().anyMatch(claim -> claim.table() == null);
            Map<String, Boolean> isOthers = new HashMap<>();
            List<DataFile> files = new ArrayList<>(listed.getOrDefault(directory, List.of()));
            files.removeIf(file -> FileMove.upFrom(FileMove.directoryOf(file.path()), directory).stream()
                    .anyMatch(below -> isOthers.computeIfAbsent(
                            below,
                            key -> holdsTables
                                    ? !FileSelection.isUnionBranch(key)
                                    : !claims.at(log.file(key)).isEmpty())));
            kept.put(directory, files);
        }
        return kept;
    }

    private List<DataFile> allBelow(String directory) {
        FileStatus root = directory.isEmpty() ? storage.status(log.location()) : null;
        if (root != null && root.isFile()) {
            return List.of(new DataFile("", root.getLen(), null));
        }
        List<DataFile> files = new ArrayList<>();
        collect(directory, true, files);
        return files;
    }

    private void collect(String directory, boolean isTop, List<DataFile> files) {
        List<FileStatus> children = storage.visibleChildren(log.file(directory));
        boolean descends = (!isTop || children.stream().anyMatch(FileStatus::isDirectory))
                && !FileSelection.of(table).disownsSubdirectories()
                && !storage.exists(Warehouse.stateOf(log.file(directory)));
        for (FileStatus child : isTop || descends ? children : List.<FileStatus>of()) {
            String name = FileMove.within(directory, child.getPath().getName());
            if (child.isFile()) {
                files.add(new DataFile(name, child.getLen(), null));
            } else if (descends && storage.isLink(child.getPath())) {
                throw Condition.FAILED_READ_FILE.error("Skep cannot tell whether the files behind the link "
                        + child.getPath() + " are rows of " + table.name() + ". Move the link, or give the table the"
                        + " option recursiveFileLookup 'false', with which its subdirectories are not its own.");
            } else if (descends) {
                collect(name, false, files);
            }
        }
    }
}
