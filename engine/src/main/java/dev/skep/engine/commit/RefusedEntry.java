package dev.skep.engine.commit;

import dev.skep.engine.catalog.Predecessor;
import dev.skep.engine.catalog.TableDefinition;
import dev.skep.engine.commit.LogEntry.CatalogChange;
import dev.skep.engine.error.Condition;
import dev.skep.engine.error.SkepException;
import java.util.Comparator;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * An entry that a metastore has turned down, as for want of a privilege. It would do so at every recovery too, so the
 * writer takes the entry back if nothing is lost by that.
 */
record RefusedEntry(Tables tables, TableLog log, LogEntry entry) {
    /** False if the entry stands. */
    boolean withdraw(long version, SkepException failure) {
        if (!(failure.is(Condition.METASTORE_REFUSED) || failure.is(Condition.TABLE_OR_VIEW_ALREADY_EXISTS))
                || entry.transaction() != null
                || entry.tables().size() > 1
                || (entry.tables().get(0).created() != null
                        && entry.tables().get(0).dropped() != null)
                || (!entry.retired().isEmpty() && !entry.onlyDrops())) {
            return false;
        }
        try {
            if (!hadNoEffect(entry.tables().get(0))) {
                return false;
            }
            log.markVoid(version);
            log.sync();
        } catch (SkepException e) {
            failure.addSuppressed(e);
            return false;
        }
        tables.quietly(() -> entry.added().forEach(move -> tables.storage().delete(log.file(move.to()))));
        if (entry.tables().get(0).created() != null) {
            Set<String> directories = new TreeSet<>(Comparator.reverseOrder());
            for (String touched : entry.touchedDirectories()) {
                for (String directory = touched; !directory.isEmpty(); directory = FileMove.directoryOf(directory)) {
                    directories.add(directory);
                }
            }
            tables.quietly(
                    () -> directories.forEach(directory -> tables.storage().delete(log.file(directory))));
        }
        return true;
    }

    private boolean hadNoEffect(CatalogChange change) {
        Optional<TableDefinition> now = tables.catalog().table(change.table().name());
        Optional<TableDefinition> before =
                Optional.ofNullable(change.predecessor()).map(Predecessor::table);
        boolean exists = now.filter(table -> table.id().equals(change.table())).isPresent();
        if (change.created() != null) {
            return !exists && (before.isEmpty() || before.equals(now));
        } else if (change.drop() != LogEntry.Drop.NO) {
            return exists;
        } else if (!entry.added().isEmpty() || !change.droppedPartitions().isEmpty()) {
            return false;
        }
        return change.altered() != null
                ? before.equals(now)
                : !change.addedPartitions().isEmpty()
                        && tables.catalog()
                                .existingPartitions(change.table(), change.addedPartitions())
                                .isEmpty();
    }
}
