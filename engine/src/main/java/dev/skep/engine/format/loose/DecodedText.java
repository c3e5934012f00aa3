package dev.skep.engine.format.loose;

import dev.skep.engine.error.Condition;
import dev.skep.engine.error.SkepException;
import dev.skep.engine.format.lines.LineReader;
import dev.skep.engine.format.lines.MalformedRows;
import dev.skep.engine.storage.InputFile;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.StringReader;
import java.nio.charset.CodingErrorAction;
import org.jspecify.annotations.Nullable;

/** A file's text with LF for every line ending, no byte-order mark, and a mark in place of bytes that are not text. */
final class DecodedText extends Reader {
    /** Unicode keeps this code point for a program's own use. */
    private static final char UNDECODED = '\uFFFF';

    private final LineReader file;
    private final LooseOptions options;
    private @Nullable Reader decoded;
    private @Nullable String trailer;
    private int linesToSkip;
    private char previous = '\n';
    private boolean marked;

    /** The trailer follows the file's own text. */
    DecodedText(InputFile input, LooseOptions options, int skippedLines, String trailer) {
        file = new LineReader(input, 0, input.length());
        this.options = options;
        this.trailer = trailer;
        linesToSkip = skippedLines;
    }

    @Override
    public int read(char[] target, int offset, int length) {
        try {
            if (decoded == null) {
                decoded = new InputStreamReader(
                        file.whole(),
                        options.charset
                                .newDecoder()
                                .onMalformedInput(CodingErrorAction.REPLACE)
                                .onUnmappableCharacter(CodingErrorAction.REPLACE)
                                .replaceWith(String.valueOf(UNDECODED)));
            }
            int kept = 0;
            while (kept == 0 && length > 0) {
                int count = decoded.read(target, offset, length);
                if (count < 0 && trailer == null) {
                    return -1;
                } else if (count < 0) {
                    decoded = new StringReader(trailer);
                    trailer = null;
                    linesToSkip = 0;
                } else {
                    kept = tidy(target, offset, count);
                }
            }
            return kept;
        } catch (IOException e) {
            throw file.failure(e);
        }
    }

    private int tidy(char[] text, int offset, int count) {
        int to = offset;
        for (int from = offset; from < offset + count; from++) {
            char next = text[from];
            char before = previous;
            previous = next;
            if (next <= '\r' || next >= '\uFEFF') {
                if ((next == '\n' && before == '\r') || (next == '\uFEFF' && before <= '\r')) {
                    continue;
                }
                next = next == '\r' ? '\n' : next == 0 ? UNDECODED : next;
                marked |= next == UNDECODED;
            }
            if (linesToSkip == 0) {
                text[to++] = next;
            } else if (next == '\n') {
                linesToSkip--;
            }
        }
        return to - offset;
    }

    /** Whether any text so far may be undecoded. */
    boolean isMarked() {
        return marked;
    }

    static boolean isUndecoded(String text) {
        return text.indexOf(UNDECODED) >= 0;
    }

    SkepException undecoded(String place, String column, String value) {
        return Condition.MALFORMED_RECORD_IN_PARSING.subclassError(
                "WITHOUT_SUGGESTION",
                ("At " + place + ", the value " + MalformedRows.shown(value) + " of column " + column
                                + " has bytes that are not " + options.charset
                                + " text. Name the file's encoding, as in"
                                + " encoding => 'windows-1252' or encoding => 'UTF-16'.")
                        .replace(UNDECODED, '?'));
    }

    @Override
    public void close() {
        file.close();
    }
}
