package dev.skep.engine.commit;

import dev.skep.engine.storage.Storage;
import dev.skep.engine.storage.Warehouse;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/** All that lies in a directory, hidden or not, named from that directory. Staged and retired files are left out. */
final class DirectoryTree {
    private final Storage storage;
    private final Path root;
    private final List<DataFile> files = new ArrayList<>();
    private final List<String> directories = new ArrayList<>();
    private final List<String> links = new ArrayList<>();
    private final List<String> warehouses = new ArrayList<>();

    DirectoryTree(Storage storage, Path root) {
        this.storage = storage;
        this.root = root;
        walk("");
    }

    /** A link counts as a file, unless it leads to a directory. */
    List<DataFile> files() {
        return files;
    }

    /** Each after those within it. Links to directories are among them, and are not followed. */
    List<String> directories() {
        return directories;
    }

    List<String> links() {
        return links;
    }

    /** The directories that are warehouses. Nothing in them is listed. */
    List<String> warehouses() {
        return warehouses;
    }

    private void walk(String directory) {
        Set<String> names = new TreeSet<>(storage.names(Storage.child(root, directory)));
        if (names.stream().anyMatch(Warehouse::isState)) {
            warehouses.add(directory);
            return;
        }
        names.removeIf(name -> name.startsWith(StagingDirectory.ANY_ENGINES) || name.startsWith(Retirement.RETIRED));
        for (String name : names) {
            String relative = FileMove.within(directory, name);
            Path path = Storage.child(root, relative);
            boolean isLink = storage.isLink(path);
            FileStatus status = storage.status(path);
            if (isLink) {
                links.add(relative);
            }
            if (status != null && status.isDirectory()) {
                if (!isLink) {
                    walk(relative);
                }
                directories.add(relative);
            } else if (status != null || isLink) {
                files.add(new DataFile(relative, status == null ? 0 : status.getLen(), null));
            }
        }
    }
}
