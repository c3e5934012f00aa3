package dev.skep.engine.storage;

import dev.skep.engine.error.Condition;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileAlreadyExistsException;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/** A file that holds some room on the warehouse's disk, so that what frees space can still be recorded once that is full. */
public final class Reserve {
    private static final long LEAST_BYTES = 1 << 20;
    private static final int SHARE_OF_FREE_SPACE = 8;
    private static final int CHUNK_BYTES = 1 << 16;

    private final Storage storage;
    private final Path file;

    /** The most that this process has asked for since it last gave the room up. */
    private long wanted;

    public Reserve(Warehouse warehouse) {
        storage = warehouse.storage();
        file = warehouse.state("reserve");
    }

    /** Holds at least so many bytes, as far as the disk can spare them. */
    public synchronized void hold(long bytes) {
        long least = Math.max(LEAST_BYTES, bytes);
        if (least <= wanted || !Storage.isLocal(file)) {
            return;
        }
        long size = Math.min(least, storage.usableSpace(file) / SHARE_OF_FREE_SPACE);
        FileStatus held = storage.status(file);
        if (held == null || held.getLen() < size) {
            storage.delete(file);
            byte[] zeros = new byte[CHUNK_BYTES];
            try (OutputStream out = storage.create(file)) {
                for (long left = size; left > 0; left -= zeros.length) {
                    out.write(zeros, 0, (int) Math.min(left, zeros.length));
                }
            } catch (FileAlreadyExistsException e) {
                // Another process is making it.
            } catch (IOException e) {
                throw Condition.io("write", file, e);
            }
        }
        wanted = size;
    }

    /** Gives the room up if the disk has less than that left. */
    public synchronized void releaseIfFull() {
        FileStatus held = Storage.isLocal(file) ? storage.status(file) : null;
        if (held != null && storage.usableSpace(file) < held.getLen()) {
            storage.delete(file);
            wanted = 0;
        }
    }
}
