package dev.skep.engine.commit;

import dev.skep.engine.catalog.TableDefinition;
import dev.skep.engine.error.Condition;
import java.util.function.Predicate;

/** The partitions of a table that a statement read, and the version at which it did. */
public record ReadSet(TableDefinition table, long version, Predicate<String> partitions) {
    /** Throws if a commit since has changed them. */
    void check(TableLog log) {
        boolean unchanged = log.committedAfter(version)
                .filter(entries -> entries.stream()
                        .flatMap(entry -> entry.touchedPartitions().stream())
                        .noneMatch(partitions))
                .isPresent();
        if (!unchanged) {
            throw Condition.CONCURRENT_WRITE.error("Another commit changed the rows of " + table.name()
                    + " that this one read and would replace. Nothing was changed; run it again.");
        }
    }
}
