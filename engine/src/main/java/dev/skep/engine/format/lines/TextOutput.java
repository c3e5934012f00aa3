package dev.skep.engine.format.lines;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skep.engine.error.Condition;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import org.apache.commons.io.output.WriterOutputStream;

/** One text file. Its bytes gather in memory, so that only {@link #drain} and {@link #end} meet the file's failures. */
public final class TextOutput {
    private static final int WRITE_BYTES = 1 << 18;

    private final OutputStream file;
    private final ByteArrayOutputStream compressed = new ByteArrayOutputStream();
    private final OutputStream text;
    private long written;

    /** {@link #text} takes UTF-8, which the file holds in the given character set. */
    public TextOutput(OutputStream file, TextCodec codec, Charset charset) throws IOException {
        this.file = file;
        OutputStream encoded = codec.compress(compressed);
        text = new BufferedOutputStream(
                charset.equals(UTF_8)
                        ? encoded
                        : WriterOutputStream.builder()
                                .setWriter(new StrictWriter(encoded, charset))
                                .setCharset(UTF_8)
                                .get());
    }

    /** Refuses a character that the character set lacks, which would otherwise become a question mark. */
    private static final class StrictWriter extends OutputStreamWriter {
        private final Charset charset;

        StrictWriter(OutputStream out, Charset charset) {
            super(out, charset.newEncoder());
            this.charset = charset;
        }

        @Override
        public void write(char[] text, int offset, int length) throws IOException {
            try {
                super.write(text, offset, length);
            } catch (CharacterCodingException e) {
                throw Condition.INVALID_OPTIONS.error(
                        "A value has a character that the table's encoding, " + charset + ", lacks. Use UTF-8.", e);
            }
        }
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
