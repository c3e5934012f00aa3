package dev.skep.engine.hive;

import static java.util.Objects.requireNonNull;

import dev.skep.connector.Field;
import dev.skep.engine.catalog.PathEscaping;
import dev.skep.engine.storage.Storage;
import dev.skep.engine.vector.Batch;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/** Finds the partitions that a table's directories stand for, whatever the catalog knows. */
public final class PartitionDiscovery {
    private final Storage storage;
    private final PartitionScheme scheme;
    private final Map<String, Path> found = new TreeMap<>();

    private PartitionDiscovery(Storage storage, PartitionScheme scheme) {
        this.storage = storage;
        this.scheme = scheme;
    }

    /**
     * The directories of each partition, under the name that a write would give it: {@code Month=01} is the partition
     * {@code month=1} of an INT column.
     */
    public static Map<String, List<Path>> find(Storage storage, PartitionScheme scheme, Path location) {
        PartitionDiscovery discovery = new PartitionDiscovery(storage, scheme);
        discovery.visit(location, 0, "");
        List<String> written = List.copyOf(discovery.found.keySet());
        Batch values = scheme.valuesOrNulls(written);
        Map<String, List<Path>> partitions = new TreeMap<>();
        for (int row = 0; row < written.size(); row++) {
            String[] segments = written.get(row).split("/", -1);
            for (int i = 0; i < segments.length; i++) {
                Field column = scheme.columns().get(i);
                Object value = values.column(i).getObject(row);
                // Text that is no value of the column keeps its spelling, and a read of it fails.
                segments[i] = value != null
                        ? scheme.segment(column, value)
                        : PathEscaping.escape(column.name()) + "="
                                + PathEscaping.escape(
                                        PathEscaping.unescape(segments[i].substring(segments[i].indexOf('=') + 1)));
            }
            partitions
                    .computeIfAbsent(String.join("/", segments), name -> new ArrayList<>())
                    .add(requireNonNull(discovery.found.get(written.get(row))));
        }
        return partitions;
    }

    private void visit(Path directory, int depth, String name) {
        if (depth == scheme.columns().size()) {
            found.put(name, directory);
            return;
        }
        for (FileStatus child : storage.visibleChildren(directory)) {
            String segment = child.getPath().getName();
            int equals = segment.indexOf('=');
            if (child.isDirectory()
                    && equals > 0
                    && equals < segment.length() - 1
                    && PathEscaping.unescape(segment.substring(0, equals))
                            .equalsIgnoreCase(scheme.columns().get(depth).name())) {
                visit(child.getPath(), depth + 1, depth == 0 ? segment : name + "/" + segment);
            }
        }
    }
}
