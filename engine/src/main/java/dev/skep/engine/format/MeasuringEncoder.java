package dev.skep.engine.format;

import dev.skep.connector.Field;
import dev.skep.engine.vector.Batch;
import java.io.IOException;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntToLongFunction;

/** An encoder whose files carry field ids, and which describes each file when it has ended. */
public final class MeasuringEncoder implements FileEncoder {
    private final FileEncoder encoder;
    private final Footer footer;
    private final BatchTallies tallies;

    /** What an encoder holds of the file that it has ended. */
    public interface Footer {
        /**
         * For FLOAT and DOUBLE, the NaNs and bounds may be left out.
         *
         * @param elements by the id of an array or a map, how many elements were written in all
         */
        FileMetrics metrics(IntToLongFunction elements);
    }

    public MeasuringEncoder(FileEncoder encoder, List<Field> columns, List<FieldId> ids, Footer footer) {
        this.encoder = encoder;
        this.footer = footer;
        tallies = new BatchTallies(columns, ids);
    }

    /** Valid from {@link #end} until the next file begins. It reads nothing back. */
    public FileMetrics metrics() {
        FileMetrics file = footer.metrics(tallies::elementsOf);
        Map<Integer, FileMetrics.Column> columns = new HashMap<>(file.columns());
        columns.replaceAll(tallies::complete);
        return new FileMetrics(file.rows(), Map.copyOf(columns), file.splitOffsets());
    }

    @Override
    public void begin(OutputStream out) throws IOException {
        tallies.clear();
        encoder.begin(out);
    }

    @Override
    public void write(Batch batch) throws IOException {
        tallies.add(batch);
        encoder.write(batch);
    }

    @Override
    public long estimatedSize() {
        return encoder.estimatedSize();
    }

    @Override
    public void limitBuffer(long bytes) throws IOException {
        encoder.limitBuffer(bytes);
    }

    @Override
    public boolean isFull() {
        return encoder.isFull();
    }

    @Override
    public void end() throws IOException {
        encoder.end();
    }
}
