package dev.skep.connector.capability;

import dev.skep.connector.Filter;
import dev.skep.connector.Table;
import java.util.List;
import java.util.function.Supplier;

/** A table that runs OPTIMIZE. */
public interface SupportsCompaction extends Table {
    /** Called while the statement is planned. The result chooses the files when the statement runs. */
    Supplier<Compaction> newCompaction(List<Filter> partitions);

    /** @param rewrite each of its splits gets a writer of its own */
    record Compaction(Rewrite rewrite, int replacedFiles) {}
}
