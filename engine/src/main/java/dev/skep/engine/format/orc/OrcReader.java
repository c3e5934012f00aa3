package dev.skep.engine.format.orc;

import dev.skep.connector.Filter;
import dev.skep.engine.error.Condition;
import dev.skep.engine.format.OpenFile;
import dev.skep.engine.vector.Batch;
import dev.skep.engine.vector.BatchStream;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.orc.StripeInformation;
import org.apache.orc.TypeDescription.RowBatchVersion;
import org.jspecify.annotations.Nullable;

/** Reads the stripes that start in a range of a file. */
final class OrcReader implements BatchStream {
    private final OpenFile file;
    private final List<StoredColumn> columns;
    private final VectorizedRowBatch batch;

    /** Absent if the footer's counts are all that is needed. */
    private final @Nullable StripeCursor records;

    private long rowsLeft;

    OrcReader(OrcFooter footer, long start, long end, ReadSchema schema, List<Filter> filters) throws IOException {
        file = footer.file();
        columns = schema.columns();
        List<StripeInformation> stripes = footer.stripes(start, end);
        rowsLeft =
                stripes.stream().mapToLong(StripeInformation::getNumberOfRows).sum();
        if (rowsLeft == 0 || columns.stream().allMatch(StoredColumn::isMissing)) {
            batch = new VectorizedRowBatch(0);
            records = null;
            return;
        }

        batch = schema.root().createRowBatch(RowBatchVersion.USE_DECIMAL64, (int)
                Math.min(rowsLeft, Batch.rowsOf(footer.bytesPerRow(schema.included()))));
        records = new StripeCursor(footer, stripes, schema, new SearchArguments(schema).of(filters));
    }

    @Override
    public @Nullable Batch next() {
        int size = file.guard(this::readRows);
        return size == 0
                ? null
                : file.guard(() -> new Batch(
                        columns.stream()
                                .map(column -> column.decode(batch.cols, size))
                                .toList(),
                        size));
    }

    @Override
    public long heldBytes() {
        return records == null ? 0 : records.heldBytes();
    }

    private int readRows() throws IOException {
        if (records != null) {
            return records.fill(batch);
        }
        int size = (int) Math.min(rowsLeft, Batch.TARGET_ROWS);
        rowsLeft -= size;
        return size;
    }

    @Override
    public void close() {
        try (file) {
            if (records != null) {
                records.close();
            }
        } catch (IOException e) {
            throw Condition.io("close", file.location(), e);
        }
    }
}
