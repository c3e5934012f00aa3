package dev.skep.engine.commit;

import dev.skep.engine.catalog.TableDefinition;
import dev.skep.engine.error.Condition;
import dev.skep.engine.error.SkepException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What a statement read of a location whose rows it then replaces.
 *
 * @param version the location's, from before the read
 * @param changedBy whether a commit changed what was read
 * @param missed whether a partition's file lies where the statement read, and was not there then
 * @param isCertain false if what was read may well lie elsewhere, so that an expired entry is no reason to fail
 */
public record ReadSet(
        TableDefinition table,
        long version,
        Predicate<LogEntry> changedBy,
        BiPredicate<String, DataFile> missed,
        boolean isCertain) {
    /** {@code seen} holds the files that were found in those partitions, or is null if another engine listed them. */
    static ReadSet ofPartitions(
            TableDefinition table, long version, Predicate<String> partitions, @Nullable Set<String> seen) {
        Predicate<String> wasRead = name -> isPartition(name, table) && partitions.test(name);
        return new ReadSet(
                table,
                version,
                entry -> table.partitionColumnCount() == 0
                        ? !entry.touchedPartitions().isEmpty()
                        : entry.touchedPartitions().stream().anyMatch(wasRead),
                (partition, file) -> seen != null && !seen.contains(file.path()) && wasRead.test(partition),
                true);
    }

    private static boolean isPartition(String name, TableDefinition table) {
        String[] segments = name.split("/", -1);
        return table.partitionColumnCount() == 0
                || (segments.length == table.partitionColumnCount()
                        && Arrays.stream(segments).allMatch(segment -> segment.contains("=")));
    }

    /** As of a later version, to which only the reader's own transaction has led. */
    ReadSet at(long later) {
        return new ReadSet(table, later, changedBy, missed, isCertain);
    }

    /** Throws if a commit since has changed it. */
    void check(TableLog log) {
        Optional<List<LogEntry>> since = log.committedAfter(version);
        if (since.isEmpty() ? isCertain : since.get().stream().anyMatch(changedBy)) {
            throw conflict();
        }
    }

    /** Throws if files that a commit would remove have come since, as those of another engine or catalog do with no entry. */
    void checkSeen(TableDefinition written, Map<String, List<DataFile>> removed) {
        if (written.location().equals(table.location())) {
            removed.forEach((partition, files) -> {
                if (files.stream().anyMatch(file -> missed.test(partition, file))) {
                    throw conflict();
                }
            });
        }
    }

    private SkepException conflict() {
        return Condition.CONCURRENT_WRITE.error("Another commit changed the rows of " + table.name()
                + " that this one read and would replace. Nothing was changed; run it again.");
    }
}
