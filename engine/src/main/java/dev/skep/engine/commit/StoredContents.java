package dev.skep.engine.commit;

import dev.skep.engine.catalog.Catalog;
import dev.skep.engine.catalog.TableDefinition;
import dev.skep.engine.storage.Storage;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/** A table as the catalog and its directories show it right now: whole only while its lock is held. */
record StoredContents(Storage storage, Catalog catalog, Path location, TableDefinition table) implements TableContents {
    @Override
    public List<String> partitions() {
        return table.partitionColumnCount() == 0 ? List.of("") : catalog.partitions(table.id());
    }

    @Override
    public Set<String> existing(Collection<String> partitions) {
        return table.partitionColumnCount() == 0
                ? Set.copyOf(partitions)
                : catalog.existingPartitions(table.id(), partitions);
    }

    @Override
    public Map<String, List<DataFile>> files(Collection<String> partitions) {
        Map<String, List<DataFile>> files = new LinkedHashMap<>();
        for (String partition : partitions) {
            files.put(partition, files(partition));
        }
        return files;
    }

    private List<DataFile> files(String partition) {
        FileStatus root = partition.isEmpty() ? storage.status(location) : null;
        if (root != null && root.isFile()) {
            return List.of(new DataFile("", root.getLen(), null));
        }
        String prefix = partition.isEmpty() ? "" : partition + "/";
        return storage.visibleChildren(Storage.child(location, partition)).stream()
                .filter(FileStatus::isFile)
                .map(file -> new DataFile(prefix + file.getPath().getName(), file.getLen(), null))
                .toList();
    }
}
