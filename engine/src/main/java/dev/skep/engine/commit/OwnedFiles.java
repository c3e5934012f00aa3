package dev.skep.engine.commit;

import static java.util.Objects.requireNonNull;

import dev.skep.engine.catalog.TableDefinition;
import dev.skep.engine.catalog.TableId;
import dev.skep.engine.storage.Storage;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * What a managed table takes with it when it is dropped or renamed. In the directory that was made for it, that is all
 * but what others claim and what its {@code pathGlobFilter} excludes. Anywhere else it is only the files of its rows.
 */
final class OwnedFiles {
    private final TableLog log;
    private final TableDefinition table;
    private final Claims claims;
    private final Predicate<Claims.Claim> isOthers;
    private final boolean ownsTree;
    private final Set<String> spared;
    private final List<DataFile> inTree = new ArrayList<>();
    private final List<DataFile> elsewhere = new ArrayList<>();
    private final Set<String> directories = new TreeSet<>(Comparator.reverseOrder());

    /** {@code tree} is null unless the table's directory was made for it. */
    private record Listing(
            TableDefinition table,
            Collection<String> partitionDirectories,
            @Nullable DirectoryTree tree) {
        static Listing of(Tables tables, TableDefinition table, Collection<String> partitionDirectories) {
            TableLog log = tables.log(table.location());
            boolean hasTree = hasOwnDirectory(table, log) && tables.storage().isDirectory(log.location());
            return new Listing(
                    table, partitionDirectories, hasTree ? new DirectoryTree(tables.storage(), log.location()) : null);
        }

        /** The directories that the tree names and does not enter. */
        Set<String> closed() {
            Set<String> closed = new HashSet<>();
            if (tree != null) {
                closed.addAll(tree.links());
                closed.addAll(tree.warehouses());
            }
            return closed;
        }

        /** All of its files lie at or below these. */
        Stream<Path> places(Tables tables) {
            Set<String> closed = closed();
            return Stream.concat(
                            Stream.of(""),
                            partitionDirectories.stream()
                                    .filter(name -> tree == null || TableLog.isOutside(name) || liesIn(name, closed)))
                    .map(tables.log(table.location())::file);
        }
    }

    private OwnedFiles(Tables tables, Listing listing, Claims claims, Set<TableId> leaving) {
        this.claims = claims;
        table = listing.table;
        log = tables.log(table.location());
        // Managed tables that share a location and go together leave nobody to keep the files for.
        isOthers = claim -> claim.table() == null
                || !(leaving.contains(claim.table().id())
                        && !claim.table().external()
                        && claim.table().location().equals(table.location()));
        spared = listing.closed();
        boolean isAlone = othersAt("").isEmpty() && !spared.contains("");
        DirectoryTree tree = listing.tree;
        ownsTree = tree != null && isAlone;
        if (tree != null && isAlone) {
            takeTree(tree);
        }
        takeRows(tables.stored(table)
                .filesBelow(listing.partitionDirectories.stream()
                        .filter(directory ->
                                !isInTree(directory) && sharer(directory).isEmpty())
                        .distinct()
                        .toList()));
        if (isAlone) {
            directories.add("");
        }
    }

    /** For tables that go in one commit. The catalog is read once for them all. */
    static Map<TableId, OwnedFiles> of(Tables tables, List<TableDefinition> going) {
        List<Listing> listings = new ArrayList<>();
        for (TableDefinition table : going) {
            TableContents contents = tables.storedOrLost(table);
            listings.add(Listing.of(
                    tables, table, contents.directories(contents.partitions()).values()));
        }
        return of(tables, listings, going.stream().map(TableDefinition::id).collect(Collectors.toSet()));
    }

    /** Only what lies in the directory that was made for a table, whose record may be gone. */
    static OwnedFiles treeOf(Tables tables, TableDefinition table) {
        return requireNonNull(of(tables, List.of(Listing.of(tables, table, List.of())), Set.of(table.id()))
                .get(table.id()));
    }

    private static Map<TableId, OwnedFiles> of(Tables tables, List<Listing> listings, Set<TableId> leaving) {

        Claims claims = new Claims(
                tables,
                listings.stream().flatMap(listing -> listing.places(tables)).toList(),
                other -> !leaving.equals(Set.of(other.id())));
        return listings.stream()
                .collect(Collectors.toMap(
                        listing -> listing.table.id(), listing -> new OwnedFiles(tables, listing, claims, leaving)));
    }

    /** Whether a partition's directory, or the table's, was given to it with whatever was there. */
    static boolean wasGiven(String directory, TableDefinition table, TableLog log) {
        return directory.isEmpty() ? !hasOwnDirectory(table, log) : TableLog.isOutside(directory);
    }

    private static boolean hasOwnDirectory(TableDefinition table, TableLog log) {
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
        return ownsTree && !TableLog.isOutside(directory) && !liesIn(directory, spared);
    }

    /** Another table or partition whose files lie in one of this table's directories. */
    Optional<Claims.Claim> sharer(String directory) {
        return othersAt(directory).stream()
                .filter(claim -> claim.table() != null)
                .findFirst();
    }

    private void takeTree(DirectoryTree tree) {
        if (claims.within(log.location()).stream().anyMatch(isOthers)) {
            tree.directories().stream()
                    .filter(name -> !othersAt(name).isEmpty())
                    .forEach(spared::add);
        }
        FileSelection selection = FileSelection.of(table);
        tree.files().stream()
                .filter(file -> !liesIn(FileMove.directoryOf(file.path()), spared))
                .filter(file -> selection.includes(file) || Storage.isHidden(FileMove.nameOf(file.path())))
                .forEach(inTree::add);
        tree.directories().stream().filter(name -> !liesIn(name, spared)).forEach(directories::add);
    }

    private void takeRows(Map<String, List<DataFile>> byDirectory) {
        FileSelection selection = FileSelection.of(table);
        byDirectory.forEach((directory, files) -> {
            for (DataFile file : files) {
                if (selection.includes(file)
                        && (FileMove.isBelow(directory, "") || FileSelection.plainlyBelongs(file, directory))) {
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

    private static boolean liesIn(String directory, Set<String> others) {
        return FileMove.upFrom(directory, "").stream().anyMatch(others::contains);
    }

    private List<Claims.Claim> othersAt(String directory) {
        return claims.at(log.file(directory)).stream().filter(isOthers).toList();
    }
}
