package dev.skep.engine.commit;

import dev.skep.engine.catalog.TableDefinition;
import dev.skep.engine.catalog.TableId;
import dev.skep.engine.storage.Storage;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.apache.hadoop.fs.Path;

/**
 * What a managed table takes with it when it is dropped or renamed. In the directory that was made for it, that is all
 * but what others claim and what its {@code pathGlobFilter} excludes. Anywhere else it is only the files of its rows.
 */
final class OwnedFiles {
    private final Tables tables;
    private final TableLog log;
    private final TableDefinition table;

    private final Claims claims;
    private final boolean ownsTree;
    private final Set<String> spared = new HashSet<>();
    private final List<DataFile> inTree = new ArrayList<>();
    private final List<DataFile> elsewhere = new ArrayList<>();
    private final Set<String> directories = new TreeSet<>(Comparator.reverseOrder());

    /**
     * @param partitionDirectories as the table's contents name them
     * @param leaving the tables that the same commit drops
     */
    OwnedFiles(Tables tables, TableDefinition table, Collection<String> partitionDirectories, Set<TableId> leaving) {
        this.tables = tables;
        this.table = table;

        log = tables.log(table.location());
        Storage storage = tables.storage();
        boolean madeForIt = hasOwnDirectory(table, log) && storage.isDirectory(log.location());
        DirectoryTree tree = madeForIt ? new DirectoryTree(storage, log.location()) : null;
        if (tree != null) {
            spared.addAll(tree.links());
            spared.addAll(tree.warehouses());
        }
        List<Path> places = new ArrayList<>(List.of(log.location()));
        partitionDirectories.stream()
                .filter(directory -> tree == null || TableLog.isOutside(directory) || isSpared(directory))
                .forEach(directory -> places.add(log.file(directory)));
        // Managed tables that share a location and go together leave nobody to keep the files for.
        claims = new Claims(
                tables,
                places,
                other -> !other.id().equals(table.id())
                        && !(leaving.contains(other.id())
                                && !other.external()
                                && other.location().equals(table.location())));
        ownsTree = tree != null && !spared.contains("") && othersAt("").isEmpty();
        if (tree != null && ownsTree) {
            takeTree(tree);
        }
        takeRows(partitionDirectories.stream()
                .filter(directory -> !isInTree(directory) && sharer(directory).isEmpty())
                .distinct()
                .toList());
        if (othersAt("").isEmpty() && !spared.contains("")) {
            directories.add("");
        }
    }

    /** Whether its directory was made for it, and not given to it with whatever was there. */
    static boolean hasOwnDirectory(TableDefinition table, TableLog log) {
        return !table.external()
                && log.location().getName().equalsIgnoreCase(table.name().table());
    }

    /** The files in the directory that was made for it. */
    List<DataFile> inTree() {
        return inTree;
    }

    /** Its other files. */
    List<DataFile> elsewhere() {
        return elsewhere;
    }

    /** Each after those within it. */
    Set<String> directories() {
        return directories;
    }

    boolean isInTree(String directory) {
        return ownsTree && !TableLog.isOutside(directory) && !isSpared(directory);
    }

    /** Another table or partition whose files lie in one of this table's directories. */
    Optional<Claims.Claim> sharer(String directory) {
        return othersAt(directory).stream()
                .filter(claim -> claim.table() != null)
                .findFirst();
    }

    private void takeTree(DirectoryTree tree) {
        if (!claims.within(log.location()).isEmpty()) {
            tree.directories().stream()
                    .filter(name -> !othersAt(name).isEmpty())
                    .forEach(spared::add);
        }
        FileSelection selection = FileSelection.of(table);
        tree.files().stream()
                .filter(file -> !isSpared(FileMove.directoryOf(file.path())))
                .filter(file -> selection.includes(file) || Storage.isHidden(FileMove.nameOf(file.path())))
                .forEach(inTree::add);
        tree.directories().stream().filter(name -> !isSpared(name)).forEach(directories::add);
    }

    private void takeRows(List<String> partitionDirectories) {
        FileSelection selection = FileSelection.of(table);
        tables.stored(table).filesBelow(partitionDirectories).forEach((directory, files) -> {
            for (DataFile file : files) {
                if (selection.includes(file)
                        && (!directory.isEmpty() || FileSelection.plainlyBelongs(file, directory))) {
                    elsewhere.add(file);
                    directories.addAll(FileMove.upFrom(FileMove.directoryOf(file.path()), directory));
                }
            }
            if (!directory.isEmpty() && othersAt(directory).isEmpty()) {
                directories.add(directory);
                directories.addAll(FileMove.upFrom(directory, ""));
            }
        });
    }

    private boolean isSpared(String directory) {
        return FileMove.upFrom(directory, "").stream().anyMatch(spared::contains);
    }

    private List<Claims.Claim> othersAt(String directory) {
        return claims.at(log.file(directory));
    }
}
