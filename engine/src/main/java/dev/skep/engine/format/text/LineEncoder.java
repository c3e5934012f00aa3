package dev.skep.engine.format.text;

import static java.util.Objects.requireNonNull;

import dev.skep.engine.format.FileEncoder;
import dev.skep.engine.vector.Batch;
import java.io.IOException;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/** Writes a line for each row. */
public final class LineEncoder implements FileEncoder {
    private final TextCodec codec;
    private final RowText rows;
    private @Nullable TextOutput output;

    public interface RowText {
        /** Writes the row without its line's end. */
        void write(Batch batch, int row, OutputStream out) throws IOException;
    }

    public LineEncoder(TextCodec codec, RowText rows) {
        this.codec = codec;
        this.rows = rows;
    }

    @Override
    public void begin(OutputStream out) throws IOException {
        output = new TextOutput(out, codec);
    }

    @Override
    public void write(Batch batch) throws IOException {
        TextOutput file = requireNonNull(output);
        for (int row = 0; row < batch.size(); row++) {
            rows.write(batch, row, file.text());
            file.text().write('\n');
            file.drain();
        }
    }

    @Override
    public long estimatedSize() {
        return requireNonNull(output).size();
    }

    @Override
    public void end() throws IOException {
        requireNonNull(output).end();
    }
}
