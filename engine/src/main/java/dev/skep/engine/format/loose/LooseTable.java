package dev.skep.engine.format.loose;

import dev.skep.connector.DataType;
import dev.skep.connector.Table;
import org.jspecify.annotations.Nullable;

/** The files of a {@code read_files}, whose text an INSERT can have read as the types of the columns that it fills. */
public interface LooseTable extends Table {
    /** Whether the column is a partition's, and so comes from the names of directories. */
    boolean isPartitionColumn(String column);

    /** The name by which a scan gets a column's text read as this type; null if the files do not hold it as text. */
    @Nullable
    String readAs(String column, DataType type);
}
