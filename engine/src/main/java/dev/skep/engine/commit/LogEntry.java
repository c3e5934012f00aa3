package dev.skep.engine.commit;

import static java.util.Objects.requireNonNull;

import dev.skep.engine.catalog.TableDefinition;
import dev.skep.engine.catalog.TableId;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * All that one commit does at one location.
 *
 * @param transaction set if the commit spans locations; then it counts only if that transaction's file says so
 */
public record LogEntry(
        long timeMillis,
        String operation,
        long rows,
        List<FileMove> retired,
        List<FileMove> added,
        List<CatalogChange> tables,
        @Nullable String transaction,
        @Nullable WriteId writeId) {
    public LogEntry {
        requireNonNull(operation, "operation");
        retired = List.copyOf(retired);
        added = List.copyOf(added);
        tables = List.copyOf(tables);
    }

    /** What the commit does to a table's record. Several tables may share a location. */
    public record CatalogChange(
            TableId table,
            @Nullable TableDefinition created,
            Drop drop,
            List<String> addedPartitions,
            List<String> droppedPartitions) {
        public CatalogChange {
            requireNonNull(table, "table");
            requireNonNull(drop, "drop");
            addedPartitions = List.copyOf(addedPartitions);
            droppedPartitions = List.copyOf(droppedPartitions);
        }

        boolean changesName() {
            return created != null || drop != Drop.NO;
        }
    }

    public enum Drop {
        NO,
        KEEPING_FILES,
        WITH_FILES
    }

    Optional<CatalogChange> changeTo(TableId table) {
        return tables.stream().filter(change -> change.table.equals(table)).findFirst();
    }

    Set<String> touchedPartitions() {
        Set<String> touched = new HashSet<>();
        retired.forEach(move -> touched.add(FileMove.partitionOf(move.from())));
        added.forEach(move -> touched.add(FileMove.partitionOf(move.to())));
        return touched;
    }
}
