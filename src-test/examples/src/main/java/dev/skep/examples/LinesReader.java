package dev.skep.examples;

import dev.skep.connector.BatchBuilder;
import dev.skep.connector.BatchReader;
import dev.skep.connector.RowBatch;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import org.jspecify.annotations.Nullable;

/** Reads one file, a batch at a time. */
final class LinesReader implements BatchReader {
    private final Path file;
    private final int columns;
    private final BatchBuilder builder;
    private final BufferedReader lines;

    /** {@code columns} is 0 if the query only counts rows. */
    LinesReader(Path file, int columns, BatchBuilder builder) {
        this.file = file;
        this.columns = columns;
        this.builder = builder;
        try {
            lines = Files.newBufferedReader(file);
        } catch (IOException e) {
            throw LinesConnector.failure(file, e);
        }
    }

    @Override
    public @Nullable RowBatch next() {
        try {
            String line;
            while (!builder.isFull() && (line = lines.readLine()) != null) {
                builder.addRow(Collections.nCopies(columns, line));
            }
        } catch (IOException e) {
            throw LinesConnector.failure(file, e);
        }
        RowBatch batch = builder.build();
        return batch.size() == 0 ? null : batch;
    }

    @Override
    public void close() {
        try {
            lines.close();
        } catch (IOException e) {
            throw LinesConnector.failure(file, e);
        }
    }
}
