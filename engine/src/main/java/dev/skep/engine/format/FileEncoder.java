package dev.skep.engine.format;

import dev.skep.engine.vector.Batch;
import java.io.IOException;
import java.io.OutputStream;

/** Writes files one after another, on one thread, and keeps its buffers from each file to the next. */
public interface FileEncoder {
    /** Starts a file. The stream is not buffered, and the caller closes it. */
    void begin(OutputStream out) throws IOException;

    /** Takes vectors of any encoding. The batch is valid only during this call. */
    void write(Batch batch) throws IOException;

    /** Roughly the size that the file would have if it ended now. */
    long estimatedSize();

    /** Writes all that is buffered and the file's footer. */
    void end() throws IOException;
}
