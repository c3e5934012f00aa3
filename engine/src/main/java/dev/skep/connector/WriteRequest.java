package dev.skep.connector;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a statement asks of a table. Its rows always hold all the table's columns, in order and of their types.
 *
 * @param staticPartition the partition columns that the statement fixes, with their values
 * @param options what {@code INSERT INTO t WITH (key = 'value')} gave; keys ignore case
 * @param tasksChosenByQuery whether DISTRIBUTE BY, SORT BY or a hint has fixed the tasks, whose files then stay apart
 */
public record WriteRequest(
        Mode mode,
        Map<String, @Nullable Object> staticPartition,
        Map<String, String> options,
        boolean tasksChosenByQuery) {
    public WriteRequest(Mode mode, Map<String, @Nullable Object> staticPartition, Map<String, String> options) {
        this(mode, staticPartition, options, false);
    }

    public enum Mode {
        APPEND,
        /** Replace all rows that match the static partition; with none, the whole table. */
        OVERWRITE,
        /** Replace only the partitions that receive rows. */
        OVERWRITE_WRITTEN_PARTITIONS,
        /** Write the static partition only if it does not exist yet. */
        CREATE_PARTITION
    }
}
