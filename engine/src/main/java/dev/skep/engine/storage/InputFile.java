package dev.skep.engine.storage;

import java.io.IOException;
import org.apache.hadoop.fs.FSDataInputStream;

/** A data file as a listing found it. */
public interface InputFile {
    /** The path, for messages and for the file's ending. */
    String location();

    long length();

    /** The stream is not buffered. It seeks, and reads at any position. */
    FSDataInputStream open() throws IOException;
}
