package dev.skep.engine.commit;

import dev.skep.connector.Filter;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A table's partitions and files. A partition's directory has the partition's name, unless it was given a location of
 * its own. Directories and files are named as {@link TableLog#file} takes them.
 */
public interface TableContents {
    /** In order of name. It may leave out those that the filters rule out. */
    List<String> partitions(List<Filter> filters);

    default List<String> partitions() {
        return partitions(List.of());
    }

    /** Those of the names that are partitions, found without listing the others. */
    Set<String> existing(Collection<String> partitions);

    /** The directories of those of the partitions that lie elsewhere than their names say. */
    Map<String, String> ownDirectories(Collection<String> partitions);

    /** The files of each directory, with those of its subdirectories that are no other table's, in order of name. */
    Map<String, List<DataFile>> filesBelow(Collection<String> directories);

    /** The directory of each partition, in their order. */
    default Map<String, String> directories(Collection<String> partitions) {
        Map<String, String> own = ownDirectories(partitions);
        Map<String, String> directories = new LinkedHashMap<>();
        partitions.forEach(name -> directories.put(name, own.getOrDefault(name, name)));
        return directories;
    }

    /** The files of each partition, in order of name. */
    default Map<String, List<DataFile>> files(Collection<String> partitions) {
        return files(directories(partitions));
    }

    /** As {@link #files(Collection)}, for a caller who has their {@link #directories}. */
    default Map<String, List<DataFile>> files(Map<String, String> directories) {
        Map<String, List<DataFile>> listed = filesBelow(directories.values());
        Map<String, List<DataFile>> files = new LinkedHashMap<>();
        directories.forEach((name, directory) -> files.put(name, listed.getOrDefault(directory, List.of())));
        return files;
    }
}
