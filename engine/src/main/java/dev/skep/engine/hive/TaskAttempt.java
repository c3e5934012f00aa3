package dev.skep.engine.hive;

import dev.skep.engine.commit.FileMove;
import dev.skep.engine.storage.Storage;
import dev.skep.engine.storage.Syncer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.Path;

/**
 * One attempt's directory in staging, which task commit renames. It is flat, since the commit message says where each
 * file belongs, and its files have no format's ending, since some readers glob hidden directories too.
 */
final class TaskAttempt {
    private final Storage storage;
    private final Path table;
    private final String job;
    private final String task;
    private final Path directory;
    private final String committedDirectory;
    private final Syncer.Backlog syncs;
    private final List<FileMove> files = new ArrayList<>();
    private final Map<String, Integer> filesInPartition = new HashMap<>();

    TaskAttempt(Storage storage, Path table, String output, String job, int task, int attempt) {
        this.storage = storage;
        this.table = table;
        this.job = job;
        this.task = padded(task, 5);
        directory = Storage.child(table, output + "/attempt_" + this.task + "_" + attempt);
        committedDirectory = output + "/task_" + this.task + "_" + attempt;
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
            // The last file is synced at commit, on this thread, so a task of one file hands nothing over.
            syncs.add(file(files.size() - 1));
        }
        return storage.create(currentFile());
    }

    void addFile(String partition, String extension, long bytes) {
        String number = padded(filesInPartition.merge(partition, 1, Integer::sum) - 1, 3);
        String name = "part-" + task + "-" + job + "-c" + number + extension;
        files.add(new FileMove(
                committedDirectory + "/" + files.size() + ".staged",
                partition.isEmpty() ? name : partition + "/" + name,
                bytes));
    }

    TaskOutput commit(long rows) {
        if (!files.isEmpty()) {
            storage.syncer().sync(List.of(file(files.size() - 1), directory));
            syncs.await();
            storage.move(directory, Storage.child(table, committedDirectory));
        }
        return new TaskOutput(filesInPartition.keySet(), files, rows);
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

    private static String padded(int number, int digits) {
        String text = Integer.toString(number);
        return "0".repeat(Math.max(0, digits - text.length())) + text;
    }
}
