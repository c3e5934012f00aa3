package dev.skep.engine.hive.read;

import dev.skep.connector.Field;
import dev.skep.connector.Filter;
import dev.skep.engine.storage.InputFile;
import dev.skep.engine.vector.BatchStream;
import java.util.List;

/** {@link FileFormat#read}, or a layer over it. */
public interface RangeReader {
    BatchStream read(
            InputFile file, long start, long end, List<Field> stored, List<Field> wanted, List<Filter> filters);
}
