package dev.skep.engine.hive.write;

import dev.skep.connector.CommitMessage;
import dev.skep.engine.commit.FileMove;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.fs.Path;

/** What a committed task has staged, each file with the place in the table where it belongs, and what is yet to be synced. */
record TaskOutput(Set<String> partitions, List<FileMove> files, long rows, List<Path> unsynced)
        implements CommitMessage {
    @Override
    public int fileCount() {
        return files.size();
    }

    @Override
    public long byteCount() {
        return files.stream().mapToLong(FileMove::bytes).sum();
    }
}
