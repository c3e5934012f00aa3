package dev.skep.engine.commit;

import static java.util.Objects.requireNonNull;

import dev.skep.engine.catalog.Predecessor;
import dev.skep.engine.catalog.TableDefinition;
import dev.skep.engine.catalog.TableId;
import dev.skep.engine.storage.Access;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * All that one commit does at one location. A file that only changes its place is both retired and added, by the same
 * move.
 *
 * @param transaction set if the commit spans locations; then it counts only if that transaction's file says so
 * @param made directories that get their permissions before any file moves into them, each before those within it
 * @param removed directories that go if they are empty once the files have moved, each after those within it
 * @param abandons true if the entry before it was never applied in full, and this one takes it back
 */
public record LogEntry(
        long timeMillis,
        String operation,
        long rows,
        List<FileMove> retired,
        List<FileMove> added,
        List<CatalogChange> tables,
        @Nullable String transaction,
        @Nullable WriteId writeId,
        @Nullable Boolean inMetastore,
        List<Directory> made,
        List<Directory> removed,
        @Nullable Boolean abandons) {

    public LogEntry {
        inMetastore = Objects.requireNonNullElse(inMetastore, false);
        requireNonNull(operation, "operation");
        retired = List.copyOf(retired);
        added = List.copyOf(added);
        tables = List.copyOf(tables);
        made = List.copyOf(Objects.requireNonNullElse(made, List.of()));
        removed = List.copyOf(Objects.requireNonNullElse(removed, List.of()));
    }

    /** A directory, with the permissions that it has or is to get. */
    public record Directory(String name, @Nullable Access access) {}

    /**
     * What UNDROP TABLE needs of a table.
     *
     * @param archive as {@code Catalog.archive} gives it
     */
    public record Dropped(
            TableDefinition definition, @Nullable String archive) {}

    /**
     * What the commit does to a table's record. Several tables may share a location.
     *
     * @param placements one for each partition that the commit touches and that has, or had, a directory of its own
     * @param remains what becomes of the dropped partitions' files
     * @param predecessor only for a shared catalog
     * @param reformatted the partitions that were in another format than the table's, and lose all their old files
     * @param dropped the table that the commit drops, or brings back
     */
    public record CatalogChange(
            TableId table,
            @Nullable TableDefinition created,
            @Nullable Alteration altered,
            Drop drop,
            List<String> addedPartitions,
            List<String> droppedPartitions,
            List<Placement> placements,
            Remains remains,
            @Nullable Predecessor predecessor,
            List<String> reformatted,
            @Nullable Dropped dropped) {
        public CatalogChange {
            requireNonNull(table, "table");
            requireNonNull(drop, "drop");
            addedPartitions = List.copyOf(addedPartitions);
            droppedPartitions = List.copyOf(droppedPartitions);
            placements = List.copyOf(Objects.requireNonNullElse(placements, List.of()));
            remains = Objects.requireNonNullElse(remains, Remains.RETIRED);
            reformatted = List.copyOf(Objects.requireNonNullElse(reformatted, List.of()));
        }

        /** The table's new record, if it gets one. */
        @Nullable
        TableDefinition definition() {
            return altered == null ? created : altered.definition;
        }

        /** Whether files from before it may not fit the table after it. */
        boolean redefines() {
            return created != null || drop != Drop.NO || (altered != null && altered.reshapes);
        }

        boolean isUndroppable() {
            return dropped != null && (drop == Drop.RETIRED || drop == Drop.KEEPING_FILES);
        }

        List<String> addedDirectories() {
            return directories(addedPartitions, Placement::after);
        }

        List<String> droppedDirectories() {
            return directories(droppedPartitions, Placement::before);
        }

        private List<String> directories(List<String> partitions, Function<Placement, String> side) {
            Map<String, String> own = placements.stream().collect(Collectors.toMap(Placement::partition, side));
            return partitions.stream().map(name -> own.getOrDefault(name, name)).toList();
        }
    }

    /** {@code reshapes} is true if files that were written for the old definition may not fit the new. */
    public record Alteration(TableDefinition definition, boolean reshapes) {}

    /** A partition's directory before and after the commit. */
    public record Placement(String partition, String before, String after) {}

    public enum Drop {
        NO,
        KEEPING_FILES,
        /** Its files are retired. As for KEEPING_FILES, the entry lists the partitions, so that a reader can go on. */
        RETIRED,
        /** All that it owns in its directory is deleted, and the entry does not list that. */
        WITH_FILES,
        /** Another record takes its place. */
        SUCCEEDED,
        /** As SUCCEEDED, and the directory goes once its files have moved out. */
        MOVED;

        boolean givesUpDirectory() {
            return this == RETIRED || this == WITH_FILES || this == MOVED;
        }
    }

    public enum Remains {
        RETIRED,
        KEPT,
        PURGED
    }

    Optional<CatalogChange> changeTo(TableId table) {
        return tables.stream().filter(change -> change.table.equals(table)).findFirst();
    }

    /** Whether it drops tables, with no other to take their place. */
    boolean onlyDrops() {
        return tables.stream()
                .allMatch(change -> change.drop == Drop.KEEPING_FILES
                        || change.drop == Drop.RETIRED
                        || change.drop == Drop.WITH_FILES);
    }

    /** Whether it makes a table that takes over nothing of another's. */
    boolean onlyCreates() {
        return transaction == null
                && tables.stream().allMatch(change -> change.created != null && change.dropped == null);
    }

    Set<String> touchedDirectories() {
        Set<String> touched = new HashSet<>();
        retired.forEach(move -> touched.add(FileMove.directoryOf(move.from())));
        added.forEach(move -> touched.add(FileMove.directoryOf(move.to())));
        return touched;
    }

    /** The partitions whose rows it may have changed, among directories above and below them that are none. */
    Set<String> touchedPartitions() {
        Set<String> touched = touchedDirectories();
        List.copyOf(touched).forEach(directory -> touched.addAll(FileMove.upFrom(directory, "")));
        for (CatalogChange change : tables) {
            change.placements.forEach(placement -> {
                touched.remove(placement.before);
                touched.remove(placement.after);
            });
        }
        // LOAD DATA retires its sources, which were in no partition.
        touched.removeIf(TableLog::isOutside);
        for (CatalogChange change : tables) {
            change.placements.forEach(placement -> touched.add(placement.partition));
            touched.addAll(change.addedPartitions);
            touched.addAll(change.droppedPartitions);
        }
        return touched;
    }
}
