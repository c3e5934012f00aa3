package dev.skep.engine.format.lines;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.skep.engine.error.Condition;
import dev.skep.engine.storage.InputFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.util.regex.Pattern;

/** Tells files that are no text by their first bytes. Any bytes would pass for lines, and give rows of noise. */
final class FileSignatures {
    private static final int LENGTH = 64;
    private static final Pattern COMPRESSED = Pattern.compile(
            "(?s)(\\x1F\\x8B\\x08|\\x28\\xB5\\x2F\\xFD|BZh[1-9]1AY&SY|\\x04\\x22\\x4D\\x18|\\xFD7zXZ|\\x89LZO|\\xFF\\x06\\x00\\x00sNaPpY).*");
    private static final Pattern OTHER_FORMAT = Pattern.compile(
            "(?s)(PAR1\\x15|ORC[\\x00-\\x1F].*\\x00|ORC.\\x00\\x00|SEQ\\x06.org\\.|RCF\\x01[\\x00\\x01]|Obj\\x01..avro\\.|PK\\x03\\x04.\\x00).*");

    private FileSignatures() {}

    /** The same bytes, if they may be text. */
    static InputStream requireText(InputStream in, InputFile file) throws IOException {
        PushbackInputStream ahead = new PushbackInputStream(in, LENGTH);
        String start = peek(ahead, LENGTH);
        if (COMPRESSED.matcher(start).matches()) {
            throw Condition.FAILED_READ_FILE.error(
                    file.location()
                            + " is compressed in a way that its name does not tell. Give it its codec's ending, such as .gz, or unpack it.");
        }
        if (OTHER_FORMAT.matcher(start).matches()) {
            throw Condition.FAILED_READ_FILE.error(
                    file.location()
                            + " is not text, but Parquet, ORC, Avro, a Hadoop container or a ZIP archive. Read it in its own format, or move it away.");
        }
        return ahead;
    }

    /** The first bytes, a character for each. They are still to be read. */
    static String peek(PushbackInputStream in, int length) throws IOException {
        byte[] start = in.readNBytes(length);
        in.unread(start);
        return new String(start, ISO_8859_1);
    }
}
