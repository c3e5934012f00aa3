package dev.skep.engine.format.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.univocity.parsers.common.TextParsingException;
import com.univocity.parsers.csv.CsvParser;
import dev.skep.engine.error.Condition;
import dev.skep.engine.error.SkepException;
import dev.skep.engine.storage.InputFile;
import java.io.BufferedReader;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.util.Arrays;
import java.util.List;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;
import org.apache.hadoop.fs.FSDataInputStream;
import org.jspecify.annotations.Nullable;

/** The records that start in a range of a file, one at a time, each field a range of UTF-8 bytes. */
final class CsvRecords implements AutoCloseable {
    /** The length of a field that is empty and has no quotes. */
    static final int ABSENT = -1;

    private static final int BUFFER_BYTES = 1 << 16;
    private static final List<String> OTHER_CODECS = List.of(".bz2", ".deflate", ".lz4", ".snappy", ".zst", ".zstd");
    private static final byte[] BYTE_ORDER_MARK = "\uFEFF".getBytes(UTF_8);

    private final InputFile file;
    private final CsvOptions options;
    private final long start;
    private final long end;
    private final boolean plainLines;
    private final boolean plainFields;
    private final CsvParser parser;
    private InputStream in;
    private boolean begun;

    private byte[] buffer = new byte[BUFFER_BYTES];
    private long bufferOffset;
    private int position;
    private int limit;
    private long newlines;
    private long line;
    private boolean sawQuote;
    private byte[] unquoted = {};

    byte[] data = buffer;
    int[] starts = new int[16];
    int[] lengths = new int[16];
    int count;

    CsvRecords(InputFile file, long start, long end, CsvOptions options) {
        for (String ending : OTHER_CODECS) {
            if (file.location().endsWith(ending)) {
                throw Condition.UNSUPPORTED_FEATURE.error("CSV compressed as " + ending + ", such as " + file.location()
                        + ", is not supported. Use gzip or none.");
            }
        }
        this.file = file;
        this.options = options;
        this.start = start;
        this.end = isSplittable(file, options) ? end : Long.MAX_VALUE;
        plainLines = options.hasPlainLines();
        plainFields = options.hasPlainFields();
        parser = new CsvParser(options.parserSettings());
        try {
            in = file.open();
        } catch (IOException e) {
            throw Condition.io("open", file.location(), e);
        }
    }

    static boolean isSplittable(InputFile file, CsvOptions options) {
        return options.hasPlainLines() && !file.location().endsWith(".gz");
    }

    /** Moves to the next record, passing over blank lines and comments. */
    boolean next() {
        try {
            if (!begun) {
                begun = true;
                begin();
            }
            return plainLines ? nextLine() : nextParsed();
        } catch (IOException e) {
            throw failure(e);
        } catch (TextParsingException e) {
            for (Throwable cause = e; cause != null; cause = cause.getCause()) {
                if (cause instanceof IOException io) {
                    throw failure(io);
                }
            }
            throw Condition.FAILED_READ_FILE.error(
                    "Could not parse " + place() + " as CSV. Check its quotes and delimiters.", e);
        }
    }

    private SkepException failure(IOException cause) {
        return cause instanceof ZipException || cause instanceof EOFException
                ? Condition.FAILED_READ_FILE.error(file.location() + " is damaged or cut short. Replace or remove it.")
                : Condition.io("read", file.location(), cause);
    }

    private void begin() throws IOException {
        if (start > 0) {
            // The line that holds the byte before the range belongs to the range before.
            bufferOffset = start - 1;
            ((FSDataInputStream) in).seek(bufferOffset);
            passLine(scanLine());
            newlines = 0;
            return;
        }
        if (file.location().endsWith(".gz")) {
            in = new GZIPInputStream(in, BUFFER_BYTES);
        }
        if (plainLines) {
            fill();
            int mark = BYTE_ORDER_MARK.length;
            position = limit >= mark && Arrays.equals(buffer, 0, mark, BYTE_ORDER_MARK, 0, mark) ? mark : 0;
        } else {
            BufferedReader text = new BufferedReader(new InputStreamReader(in, options.charset));
            text.mark(1);
            if (text.read() != '\uFEFF') {
                text.reset();
            }
            parser.beginParsing(text);
        }
    }

    private boolean nextParsed() {
        String[] fields = parser.parseNext();
        if (fields != null) {
            line = parser.getContext().currentLine();
            store(fields);
        }
        return fields != null;
    }

    private boolean nextLine() throws IOException {
        while (bufferOffset + position < end && (position < limit || fill())) {
            int lineEnd = scanLine();
            int lineStart = position;
            line = newlines + 1;
            passLine(lineEnd);
            if (isBlank(lineStart, lineEnd)
                    || (options.comment != CsvOptions.NONE && buffer[lineStart] == options.comment)) {
                continue;
            }
            data = buffer;
            if (sawQuote || !plainFields) {
                store(parser.parseLine(new String(buffer, lineStart, lineEnd - lineStart, UTF_8)));
            }
            return true;
        }
        return false;
    }

    private void passLine(int lineEnd) {
        newlines += lineEnd < limit && buffer[lineEnd] == '\n' ? 1 : 0;
        position = Math.min(limit, lineEnd + 1);
    }

    private boolean isBlank(int from, int to) {
        for (int i = from; i < to; i++) {
            if ((buffer[i] & 0xFF) > ' ') {
                return false;
            }
        }
        return true;
    }

    /** Brings the whole line into the buffer, notes its fields, and returns its end. */
    private int scanLine() throws IOException {
        int lineEnd = scanFields();
        for (boolean more = true; lineEnd == limit && more; lineEnd = scanFields()) {
            more = fill();
        }
        return lineEnd;
    }

    private int scanFields() {
        byte[] bytes = buffer;
        byte delimiter = (byte) options.delimiter.charAt(0);
        byte quote = (byte) options.quote;
        boolean quoted = false;
        count = 0;
        int fieldStart = position;
        int at = position;
        for (; at < limit; at++) {
            byte next = bytes[at];
            if (next == delimiter) {
                addField(fieldStart, at == fieldStart ? ABSENT : at - fieldStart);
                fieldStart = at + 1;
            } else if (next == '\n' || next == '\r') {
                break;
            } else if (next == quote) {
                quoted = true;
            }
        }
        addField(fieldStart, at == fieldStart ? ABSENT : at - fieldStart);
        sawQuote = quoted;
        return at;
    }

    private void addField(int from, int length) {
        if (count == starts.length) {
            starts = Arrays.copyOf(starts, count * 2);
            lengths = Arrays.copyOf(lengths, count * 2);
        }
        starts[count] = from;
        lengths[count++] = length;
    }

    private boolean fill() throws IOException {
        int kept = limit - position;
        byte[] target = kept == buffer.length ? new byte[Math.multiplyExact(kept, 2)] : buffer;
        System.arraycopy(buffer, position, target, 0, kept);
        buffer = target;
        bufferOffset += position;
        position = 0;
        limit = kept + in.readNBytes(buffer, kept, buffer.length - kept);
        return limit > kept;
    }

    private void store(@Nullable String @Nullable [] fields) {
        count = 0;
        int used = 0;
        for (String field : fields == null ? new String[1] : fields) {
            if (field == null) {
                addField(0, ABSENT);
                continue;
            }
            byte[] bytes = field.getBytes(UTF_8);
            if (used + bytes.length > unquoted.length) {
                unquoted = Arrays.copyOf(unquoted, 2 * (used + bytes.length));
            }
            System.arraycopy(bytes, 0, unquoted, used, bytes.length);
            addField(used, bytes.length);
            used += bytes.length;
        }
        data = unquoted;
    }

    /** Whether the record lacks this field, or has nothing or the given text in it. */
    boolean isNull(int field, byte[] nullValue) {
        return field >= count
                || lengths[field] == ABSENT
                || (lengths[field] == nullValue.length
                        && Arrays.equals(
                                data, starts[field], starts[field] + lengths[field], nullValue, 0, nullValue.length));
    }

    String text(int field) {
        return new String(data, starts[field], Math.max(0, lengths[field]), UTF_8);
    }

    String place() {
        return "line " + line + (start > 0 ? " after byte " + start : "") + " of " + file.location();
    }

    @Override
    public void close() {
        try {
            in.close();
        } catch (IOException e) {
            throw Condition.io("close", file.location(), e);
        }
    }
}
