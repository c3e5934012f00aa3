package dev.skep.connector.capability;

import dev.skep.connector.DataType;
import dev.skep.connector.Field;
import dev.skep.connector.Table;

/** A table of files, whose scans can give the value of {@code input_file_name()}. */
public interface SupportsFileName extends Table {
    /** A column that a scan may be asked for beside the table's own: the URI of each row's file. */
    Field FILE_NAME = new Field("<input file>", DataType.STRING);
}
