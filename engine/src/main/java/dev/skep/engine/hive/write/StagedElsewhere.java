package dev.skep.engine.hive.write;

import dev.skep.connector.CommitMessage;
import dev.skep.engine.catalog.TableDefinition;
import dev.skep.engine.commit.FileMove;
import dev.skep.engine.error.Condition;
import dev.skep.engine.hive.HiveContext;
import dev.skep.engine.hive.PartitionScheme;
import dev.skep.engine.storage.Storage;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntConsumer;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/** A directory in a table's staging that another engine fills, laid out as the table is. */
public final class StagedElsewhere {
    private final TableDefinition table;
    private final PartitionScheme scheme;
    private final HiveContext context;
    private final Storage storage;
    private final String output;

    public StagedElsewhere(TableDefinition table, HiveContext context) {
        this.table = table;
        this.context = context;
        scheme = PartitionScheme.of(table, context.zone());
        storage = context.warehouse().storage();
        output = context.transaction().staging(table).newOutput();
        storage.makeDirectories(directory());
        context.profile().addStagingDirectory(directory().toString());
    }

    public Path directory() {
        return path(output);
    }

    /** The files that are there now, as one task's output. Whatever arrives later is never moved into the table. */
    public CommitMessage collect(long rows, IntConsumer checkPartitionCount) {
        Set<Path> unsynced = new HashSet<>(Set.of(directory()));
        List<String> directories = partitionDirectories(unsynced);
        checkPartitionCount.accept(directories.size());
        List<String> partitions = scheme.names(scheme.values(directories));
        List<FileMove> files = new ArrayList<>();
        Set<String> written = new HashSet<>();
        for (int i = 0; i < directories.size(); i++) {
            String staged = directories.get(i).isEmpty() ? output : output + "/" + directories.get(i);
            for (FileStatus file : storage.visibleChildren(path(staged))) {
                if (file.isFile() && file.getLen() > 0 && rows > 0) {
                    String name = file.getPath().getName();
                    files.add(
                            new FileMove(staged + "/" + name, FileMove.within(partitions.get(i), name), file.getLen()));
                    written.add(partitions.get(i));
                    unsynced.add(path(staged + "/" + name));
                }
            }
        }
        if (rows > 0 && files.isEmpty()) {
            throw Condition.IO_ERROR.error("The cluster wrote " + rows + " rows, but there are no files in "
                    + directory() + ". It must see the same file system as Skep.");
        }
        return new TaskOutput(written, files, rows, List.copyOf(unsynced));
    }

    public void discard() {
        storage.deleteTree(directory());
    }

    /** Spark's own directories, such as {@code _temporary}, have no {@code =} in their names. */
    private List<String> partitionDirectories(Set<Path> visited) {
        List<String> level = List.of("");
        for (int depth = 0; depth < scheme.columns().size(); depth++) {
            level = level.stream()
                    .flatMap(parent -> storage.names(path(parent.isEmpty() ? output : output + "/" + parent)).stream()
                            .filter(name -> name.contains("="))
                            .map(name -> FileMove.within(parent, name)))
                    .toList();
            level.forEach(directory -> visited.add(path(output + "/" + directory)));
        }
        return level;
    }

    private Path path(String relative) {
        return Storage.child(context.warehouse().toPath(table.location()), relative);
    }
}
