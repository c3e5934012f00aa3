package dev.skep.engine.hive.write;

import static java.util.Objects.requireNonNull;

import dev.skep.engine.error.Condition;
import dev.skep.engine.error.SkepException;
import dev.skep.engine.format.FileEncoder;
import dev.skep.engine.vector.Batch;
import java.io.IOException;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** Keeps one file open, and starts another when the group changes or the file reaches its target size. */
final class RollingFileWriter {
    private static final long SYNC_AHEAD_BYTES = 16 << 20;

    private final FileLayout layout;
    private final TaskAttempt attempt;
    private final FileEncoder encoder;
    private @Nullable FSDataOutputStream out;
    private FileGroup group = new FileGroup("", FileGroup.NO_BUCKET);
    private long rowsInFile;
    private long synced;
    private long rows;

    RollingFileWriter(FileLayout layout, TaskAttempt attempt) {
        this.layout = layout;
        this.attempt = attempt;
        encoder = layout.format()
                .newEncoder(layout.columns(), layout.encoderBytes().getAsLong());
    }

    void write(FileGroup toGroup, Batch batch) {
        for (int from = 0; from < batch.size(); ) {
            if (out == null
                    || !toGroup.equals(group)
                    || rowsInFile == layout.maxRows()
                    || encoder.isFull()
                    || encoder.estimatedSize() >= layout.targetBytes()) {
                startFile(toGroup);
            }
            int count = (int) Math.min(batch.size() - from, layout.maxRows() - rowsInFile);
            try {
                encoder.limitBuffer(layout.encoderBytes().getAsLong());
                encoder.write(batch.slice(from, count));
            } catch (IOException e) {
                throw failure(e);
            }
            from += count;
            rowsInFile += count;
            rows += count;
            syncAhead(requireNonNull(out).getPos());
        }
    }

    void startFile(FileGroup inGroup) {
        endFile();
        group = inGroup;
        rowsInFile = 0;
        synced = 0;
        try {
            out = attempt.createFile();
            encoder.begin(out);
        } catch (IOException e) {
            throw failure(e);
        }
    }

    TaskOutput commit() {
        endFile();
        return attempt.commit(rows);
    }

    void abort() {
        IOUtils.closeStream(out);
        attempt.abort();
    }

    /** The disk takes a large file while it grows, so that its last sync has little to wait for. */
    private void syncAhead(long position) {
        if (position - synced >= SYNC_AHEAD_BYTES) {
            synced = position;
            attempt.startSync();
        }
    }

    private void endFile() {
        FSDataOutputStream file = out;
        if (file == null) {
            return;
        }
        out = null;
        try (file) {
            encoder.end();
        } catch (IOException e) {
            throw failure(e);
        }
        attempt.addFile(group, file.getPos());
    }

    private SkepException failure(IOException cause) {
        return Condition.io("write", attempt.currentFile(), cause);
    }
}
