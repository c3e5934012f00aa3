package dev.skep.connector.capability;

import dev.skep.connector.DataType;
import dev.skep.connector.Field;
import dev.skep.connector.Table;
import java.util.BitSet;
import java.util.Map;

/**
 * One UPDATE, DELETE or MERGE. The engine reads the rows with their addresses, decides which of them go, and then writes
 * the updated and inserted rows through a {@link Rewrite}.
 */
public interface RowChange {
    /** Its values come from {@link #address}. The only filters on it are IS NULL and IS NOT NULL. */
    Field ADDRESS = new Field("_skep_address", DataType.BIGINT);

    /** Names a row by a part of the table, such as a file, and its position there. A retry must give the same numbers. */
    static long address(int part, int row) {
        return ((long) part << Integer.SIZE) | row;
    }

    /**
     * @param removed the positions, in each part, of the rows that are deleted or updated
     * @param hasUpdates whether any of those is written again with other values
     * @param changedRows the statement's update count
     */
    record Decision(Map<Integer, BitSet> removed, boolean hasUpdates, long changedRows) {}

    /** The table, with {@link #ADDRESS} as one more, last column. */
    Table addressedRows();

    /** Called once, unless no row changes. */
    Rewrite rewrite(Decision decision, int parallelism);
}
