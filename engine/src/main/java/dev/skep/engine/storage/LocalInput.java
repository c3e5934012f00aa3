package dev.skep.engine.storage;

import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.RandomAccessFile;
import org.apache.hadoop.fs.FSInputStream;

/** A local file's bytes. Unlike a channel it survives an interrupt, which must not stop a commit half way. */
final class LocalInput extends FSInputStream {
    /** The JDK copies through a native buffer as large as each call; this one stays in the cache. */
    private static final int BYTES_PER_CALL = 1 << 17;

    private final RandomAccessFile file;

    LocalInput(File file) throws FileNotFoundException {
        this.file = new RandomAccessFile(file, "r");
    }

    @Override
    public int read() throws IOException {
        return file.read();
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        return file.read(into, offset, Math.min(length, BYTES_PER_CALL));
    }

    @Override
    public void seek(long position) throws IOException {
        file.seek(position);
    }

    @Override
    public long getPos() throws IOException {
        return file.getFilePointer();
    }

    @Override
    public int available() throws IOException {
        return (int) Math.min(Integer.MAX_VALUE, Math.max(0, file.length() - getPos()));
    }

    @Override
    public boolean seekToNewSource(long position) {
        return false;
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
