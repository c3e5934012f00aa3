package dev.skep.engine.hive.write;

import dev.skep.connector.CommitMessage;
import dev.skep.connector.DataWriter;
import dev.skep.connector.RowBatch;
import dev.skep.engine.hive.PartitionScheme;
import dev.skep.engine.vector.Batch;
import java.util.Arrays;
import java.util.Optional;

/** Takes the partition and bucket columns off batches that come grouped by them, and names each partition once. */
final class PartitionWriter implements DataWriter {
    private final RollingFileWriter files;
    private final int storedColumns;
    private final PartitionScheme scheme;
    private final boolean dynamic;
    private final boolean bucketed;
    private Object[] values = {};
    private String partition;

    PartitionWriter(
            RollingFileWriter files,
            int storedColumns,
            PartitionScheme scheme,
            Optional<String> onlyPartition,
            boolean bucketed) {
        this.bucketed = bucketed;
        this.files = files;
        this.storedColumns = storedColumns;
        this.scheme = scheme;
        dynamic = onlyPartition.isEmpty();
        partition = onlyPartition.orElse("");
    }

    @Override
    public void write(RowBatch rows) {
        Batch batch = (Batch) rows;
        int tableColumns = storedColumns + scheme.columns().size();
        if (dynamic) {
            Batch key = new Batch(batch.columns().subList(storedColumns, tableColumns), batch.size()).slice(0, 1);
            Object[] next = key.row(0).toArray();
            if (!Arrays.deepEquals(values, next)) {
                values = next;
                partition = scheme.names(key).get(0);
            }
        }
        int bucket = bucketed ? (int) batch.column(tableColumns).getLong(0) : FileGroup.NO_BUCKET;
        files.write(
                new FileGroup(partition, bucket), new Batch(batch.columns().subList(0, storedColumns), batch.size()));
    }

    @Override
    public CommitMessage commit() {
        return files.commit();
    }

    @Override
    public void abort() {
        files.abort();
    }
}
