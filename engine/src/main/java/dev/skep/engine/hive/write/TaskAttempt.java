package dev.skep.engine.hive.write;

import dev.skep.engine.commit.FileMove;
import dev.skep.engine.storage.Storage;
import dev.skep.engine.storage.Syncer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.Path;

/**
 * One attempt's directory in staging, which task commit renames. It is flat, since the commit message says where each
 * file belongs, and its files have no format's ending, since some readers glob hidden directories too.
 */
final class TaskAttempt {
    private final Storage storage;
    private final Path table;
    private final FileNames names;
    private final int task;
    private final Path directory;
    private final boolean renames;
    private final String committedDirectory;
    private final Syncer.Backlog syncs;
    private final List<FileMove> files = new ArrayList<>();
    private final Map<FileGroup, Integer> filesInGroup = new HashMap<>();

    TaskAttempt(Storage storage, Path table, String output, FileNames names, int task, int attempt) {
        this.storage = storage;
        this.table = table;
        this.names = names;
        this.task = task;
        String id = FileNames.padded(task, 5) + "_" + attempt;
        directory = Storage.child(table, output + "/attempt_" + id);
        // Where a rename is a copy, the commit message alone tells a committed attempt from a failed one.
        renames = !Storage.movesByCopy(table);
        committedDirectory = output + (renames ? "/task_" : "/attempt_") + id;
        syncs = storage.syncer().newBacklog();
    }

    /** The file that is being written. */
    Path currentFile() {
        return file(files.size());
    }

    FSDataOutputStream createFile() throws IOException {
        if (files.isEmpty()) {
            storage.makeDirectories(directory, new HashSet<>());
        } else {
            // The last file is left to the job, which may yet join it to others, and syncs beside its commit.
            syncs.add(file(files.size() - 1));
        }
        return storage.create(currentFile());
    }

    /** Starts to sync what the current file holds so far. The commit hears if that fails. */
    void startSync() {
        syncs.add(currentFile());
    }

    void addFile(FileGroup group, long bytes) {
        int number = filesInGroup.merge(group, 1, Integer::sum) - 1;
        files.add(new FileMove(
                committedDirectory + "/" + files.size() + ".staged", names.path(group, task, number), bytes));
    }

    TaskOutput commit(long rows) {
        List<Path> unsynced = List.of();
        if (!files.isEmpty()) {
            FileMove last = files.get(files.size() - 1);
            unsynced = List.of(Storage.child(table, last.from()), Storage.child(table, committedDirectory));
            syncs.await();
            if (renames) {
                storage.move(directory, Storage.child(table, committedDirectory));
            }
        }
        return new TaskOutput(
                filesInGroup.keySet().stream().map(FileGroup::partition).collect(Collectors.toSet()),
                files,
                rows,
                unsynced);
    }

    void abort() {
        try {
            syncs.await();
        } finally {
            storage.deleteTree(directory);
        }
    }

    private Path file(int number) {
        return Storage.child(directory, number + ".staged");
    }
}
