package dev.skep.engine.hive;

import dev.skep.connector.Field;
import dev.skep.connector.Table;
import dev.skep.engine.format.FileStatistics;
import java.util.List;

/** A table of files, whose footers tell the optimiser what it holds. */
public interface FileTable extends Table {
    /** An estimate from a few of the files. */
    FileStatistics statistics(List<Field> columns);
}
