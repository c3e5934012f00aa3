package dev.skep.engine.format;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Where Spark treats a format otherwise than Skep does, which matters when an INSERT is handed to a cluster. By default
 * they agree. Each reason that is given follows "because" in a sentence, and the keys of options ignore case.
 */
public interface SparkCompatibility {
    /** Why Spark would read or write this table's files as other rows. */
    default List<String> sparkObstacles(String table, Map<String, String> options) {
        return List.of();
    }

    /** Why Spark would write files that the table misreads. Only Skep's own writers refuse a value that does that. */
    default Optional<String> sparkWriteObstacle(String table, Map<String, String> options, boolean holdsStrings) {
        return Optional.empty();
    }

    /**
     * Changes the options of the table in which Spark stages rows, so that it writes what Skep would and can count it.
     *
     * @param fillsMissing whether a column that a file lacks is read as a default, and not as NULL
     */
    default void adjustSparkOptions(Map<String, String> options, boolean fillsMissing) {}

    /** What Spark's session must be told, since it takes no such option from a table. */
    default Map<String, String> sparkSettings(Map<String, String> options) {
        return Map.of();
    }
}
