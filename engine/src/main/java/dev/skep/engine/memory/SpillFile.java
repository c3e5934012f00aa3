package dev.skep.engine.memory;

import dev.skep.engine.error.Condition;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.atomic.AtomicLong;

/** A temporary file of byte blocks, for any thread. It vanishes when it is closed or the process dies. */
public final class SpillFile implements AutoCloseable {
    /** The JDK copies through a direct buffer as large as each call, and keeps it for the thread's life. */
    private static final int BYTES_PER_CALL = 1 << 18;

    private final Path path;
    private final FileChannel channel;
    private final AtomicLong size = new AtomicLong();

    public SpillFile() {
        try {
            path = Files.createTempFile("skep-", ".spill");
            channel = FileChannel.open(
                    path, StandardOpenOption.READ, StandardOpenOption.WRITE, StandardOpenOption.DELETE_ON_CLOSE);
        } catch (IOException e) {
            throw Condition.io("create a spill file in", System.getProperty("java.io.tmpdir"), e);
        }
    }

    /** Returns the position of the block. */
    public long append(byte[] bytes, int offset, int length) {
        long position = size.getAndAdd(length);
        try {
            for (int done = 0; done < length; ) {
                int step = Math.min(BYTES_PER_CALL, length - done);
                done += channel.write(ByteBuffer.wrap(bytes, offset + done, step), position + done);
            }
        } catch (IOException e) {
            throw Condition.io("write the spill file", path, e);
        }
        return position;
    }

    public void read(long position, byte[] into, int offset, int length) {
        try {
            for (int done = 0; done < length; ) {
                int step = Math.min(BYTES_PER_CALL, length - done);
                int read = channel.read(ByteBuffer.wrap(into, offset + done, step), position + done);
                if (read < 0) {
                    throw new EOFException("The file is shorter than what was written to it");
                }
                done += read;
            }
        } catch (IOException e) {
            throw Condition.io("read the spill file", path, e);
        }
    }

    @Override
    public void close() {
        try {
            channel.close();
        } catch (IOException e) {
            throw Condition.io("close the spill file", path, e);
        }
    }
}
