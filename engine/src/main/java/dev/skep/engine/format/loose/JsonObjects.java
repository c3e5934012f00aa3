package dev.skep.engine.format.loose;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.io.JsonEOFException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.skep.engine.error.Condition;
import dev.skep.engine.error.SkepException;
import dev.skep.engine.format.json.JsonFormat;
import dev.skep.engine.format.json.JsonTape;
import dev.skep.engine.format.lines.MalformedRows;
import dev.skep.engine.storage.InputFile;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The objects of a JSON file, whether they follow each other or lie in arrays, on one line each or on many. */
final class JsonObjects implements AutoCloseable {
    private static final JsonFactory JSON = JsonFactory.builder()
            .enable(
                    JsonReadFeature.ALLOW_SINGLE_QUOTES,
                    JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS,
                    JsonReadFeature.ALLOW_JAVA_COMMENTS,
                    JsonReadFeature.ALLOW_TRAILING_COMMA)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(1 << 27)
                    .maxNestingDepth(100)
                    .build())
            .build();

    private final InputFile file;
    private final int skippedLines;
    private @Nullable JsonParser parser;
    private boolean inArray;
    private long line;

    final DecodedText text;
    final JsonTape tape = new JsonTape();

    JsonObjects(InputFile file, LooseOptions options) {
        this.file = file;
        skippedLines = options.skipRows;
        text = new DecodedText(file, options, skippedLines, "");
    }

    /** Loads the next object on the tape. */
    boolean next() {
        try {
            parser = parser == null ? JSON.createParser(text) : parser;
            JsonToken token = parser.nextToken();
            while (token == (inArray ? JsonToken.END_ARRAY : JsonToken.START_ARRAY)) {
                inArray = !inArray;
                token = parser.nextToken();
            }
            if (token == null) {
                return false;
            }
            line = parser.currentTokenLocation().getLineNr();
            tape.load(parser, null, 0);
            if (token != JsonToken.START_OBJECT) {
                throw malformed("the value " + MalformedRows.shown(tape.text(0))
                        + " is not an object, which each row must be.");
            }
            return true;
        } catch (JsonProcessingException e) {
            JsonLocation at = requireNonNull(parser).currentLocation();
            line = at.getLineNr();
            if (text.isMarked()) {
                throw text.undecoded(place(), String.valueOf(at.getColumnNr()), "\uFFFF");
            }
            throw malformed("column " + at.getColumnNr() + ", the text is not valid JSON: " + JsonFormat.reason(e) + "."
                    + (e instanceof JsonEOFException ? " The file may be cut short." : ""));
        } catch (IOException e) {
            throw Condition.io("read", file.location(), e);
        }
    }

    private SkepException malformed(String problem) {
        return Condition.MALFORMED_RECORD_IN_PARSING.subclassError(
                "WITHOUT_SUGGESTION", "At " + place() + ", " + problem);
    }

    String place() {
        return "line " + (skippedLines + line) + " of " + file.location();
    }

    @Override
    public void close() {
        text.close();
    }
}
