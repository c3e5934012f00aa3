package dev.skep.engine.format.lines;

import dev.skep.connector.Field;
import dev.skep.engine.vector.Batch;
import dev.skep.engine.vector.BatchStream;
import dev.skep.engine.vector.Vector;
import dev.skep.engine.vector.VectorBuilder;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Gathers the records of a text format into batches, without those that its mode drops. */
public abstract class RecordBatches implements BatchStream {

    protected final List<VectorBuilder> columns;
    protected final MalformedRows malformed;
    private final int[] kept;
    private boolean exhausted;

    protected RecordBatches(List<Field> wanted, MalformedRows malformed) {
        columns = wanted.stream().map(field -> VectorBuilder.of(field.type())).toList();
        this.malformed = malformed;
        kept = new int[Batch.rowsOfColumns(wanted.size())];
    }

    /** Asked for the text of malformed records alone, this reads all columns, since any of them may make one so. */
    public static BatchStream judgingAllColumns(
            Field textColumn, List<Field> stored, List<Field> wanted, Function<List<Field>, BatchStream> reader) {
        if (!wanted.equals(List.of(textColumn))) {
            return reader.apply(wanted);
        }
        BatchStream all = reader.apply(stored);
        return new BatchStream() {
            @Override
            public @Nullable Batch next() {
                Batch batch = all.next();
                return batch == null ? null : batch.select(List.of(stored.indexOf(textColumn)));
            }

            @Override
            public void close() {
                all.close();
            }
        };
    }

    /** Moves to the next record, and returns about how many bytes it has; -1 at the end. */
    protected abstract int advance();

    /** Appends a value to each column, and returns whether the row is kept. */
    protected abstract boolean appendRecord();

    protected abstract void closeFile();

    @Override
    public final @Nullable Batch next() {
        while (!exhausted) {
            Batch batch = readBatch();
            if (batch.size() > 0) {
                return batch;
            }
        }
        malformed.report();
        return null;
    }

    private Batch readBatch() {
        columns.forEach(VectorBuilder::reset);
        int rows = 0;
        int keptRows = 0;
        for (long bytes = 0; rows < kept.length && bytes < Batch.TARGET_BYTES; rows++) {
            int size = advance();
            if (size < 0) {
                exhausted = true;
                break;
            }
            if (appendRecord()) {
                kept[keptRows++] = rows;
            }
            bytes += size;
        }
        Batch batch =
                new Batch(columns.stream().<Vector>map(VectorBuilder::build).toList(), rows);
        return keptRows == rows ? batch : batch.take(kept, keptRows);
    }

    @Override
    public final void close() {
        malformed.report();
        closeFile();
    }
}
