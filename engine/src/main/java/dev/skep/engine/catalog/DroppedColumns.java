package dev.skep.engine.catalog;

import java.util.Locale;
import java.util.stream.Stream;

/** The table properties that keep a dropped column's name from coming back to the values that old files hold. */
public final class DroppedColumns {
    private static final String PREFIX = "skep.droppedColumn.";

    private DroppedColumns() {}

    public static String property(String column) {
        return PREFIX + column.toLowerCase(Locale.ROOT);
    }

    /** The columns that were dropped while the table had files. */
    public static Stream<String> of(TableDefinition table) {
        return table.properties().keySet().stream()
                .filter(key -> key.startsWith(PREFIX))
                .map(key -> key.substring(PREFIX.length()));
    }
}
