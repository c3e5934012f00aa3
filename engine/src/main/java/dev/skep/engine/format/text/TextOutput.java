package dev.skep.engine.format.text;

import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/** One text file. Its bytes gather in memory, so that only {@link #drain} and {@link #end} meet the file's failures. */
public final class TextOutput {
    private static final int WRITE_BYTES = 1 << 18;

    private final OutputStream file;
    private final ByteArrayOutputStream compressed = new ByteArrayOutputStream();
    private final OutputStream text;
    private long written;

    public TextOutput(OutputStream file, TextCodec codec) throws IOException {
        this.file = file;
        text = new BufferedOutputStream(codec.compress(compressed));
    }

    public OutputStream text() {
        return text;
    }

    /** Writes what has gathered, if that is enough for a large write. */
    public void drain() throws IOException {
        if (compressed.size() >= WRITE_BYTES) {
            flush();
        }
    }

    public long size() {
        return written + compressed.size();
    }

    public void end() throws IOException {
        text.close();
        flush();
    }

    private void flush() throws IOException {
        compressed.writeTo(file);
        written += compressed.size();
        compressed.reset();
    }
}
