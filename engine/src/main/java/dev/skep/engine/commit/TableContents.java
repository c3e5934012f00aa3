package dev.skep.engine.commit;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A table's partitions and files. */
public interface TableContents {
    /** In order of name. */
    List<String> partitions();

    /** Those of the names that are partitions, found without listing the others. */
    Set<String> existing(Collection<String> partitions);

    /** The files of each partition, in order of name. */
    Map<String, List<DataFile>> files(Collection<String> partitions);
}
