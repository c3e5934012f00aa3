package dev.skep.connector.capability;

import dev.skep.connector.Table;

/** A table that runs UPDATE, DELETE and MERGE. */
public interface SupportsRowChanges extends Table {
    /**
     * Called while the statement is planned, so EXPLAIN calls it too.
     *
     * @param operation UPDATE, DELETE or MERGE
     * @param hasSource whether rows from elsewhere are matched, so that a concurrent append could change the result
     */
    RowChange newRowChange(String operation, boolean hasSource);
}
