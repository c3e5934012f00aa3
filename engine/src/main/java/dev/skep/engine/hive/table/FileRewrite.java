package dev.skep.engine.hive.table;

import dev.skep.connector.BatchWrite;
import dev.skep.connector.Field;
import dev.skep.connector.Filter;
import dev.skep.connector.ScanRequest;
import dev.skep.connector.Split;
import dev.skep.connector.WriteRequest;
import dev.skep.connector.capability.Rewrite;
import dev.skep.connector.capability.SupportsCompaction.Compaction;
import dev.skep.engine.catalog.DroppedColumns;
import dev.skep.engine.catalog.TableDefinition;
import dev.skep.engine.commit.ReadSet;
import dev.skep.engine.error.Warnings;
import dev.skep.engine.format.CopiedFile;
import dev.skep.engine.hive.HiveContext;
import dev.skep.engine.hive.TableFile;
import dev.skep.engine.hive.write.ReplacedFiles;
import dev.skep.engine.vector.ChainedSplit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Puts new files in the place of some of a table's, as UPDATE, DELETE, MERGE and OPTIMIZE do. */
final class FileRewrite {
    private final HiveTable table;
    private final String operation;
    private final Warnings lostValues = new Warnings();
    private final HiveTable oldFiles;

    FileRewrite(HiveTable table, String operation, HiveContext context) {
        this.table = table;
        this.operation = operation;
        oldFiles = new HiveTable(
                        table.definition(), context.reportingTo(lostValues), CopiedFile.options(spareColumns()))
                .forReading();
    }

    /** The table to copy rows from. What its format reads as NULL, or drops, fails the statement. */
    HiveTable oldFiles() {
        return oldFiles;
    }

    ScanRequest allColumns(int parallelism) {
        return new ScanRequest(table.definition().rowFields(), List.of(), parallelism);
    }

    /** Merges the small files of the partitions that pass the filters. */
    Compaction compaction(List<Filter> partitions) {
        List<TableFile> replaced = new ArrayList<>();
        List<Split> merged = new ArrayList<>();
        for (SmallFiles group : SmallFiles.in(oldFiles, partitions, table.targetFileBytes(Map.of()))) {
            replaced.addAll(group.files());
            merged.add(new ChainedSplit(group.scan(oldFiles, allColumns(1)).splits()));
        }
        return new Compaction(replacing(replaced, merged, 0, List::of), replaced.size());
    }

    Rewrite replacing(
            Collection<TableFile> files, List<Split> copied, long changedRows, Supplier<List<ReadSet>> reads) {
        ReplacedFiles replaced = new ReplacedFiles(operation, List.copyOf(files), changedRows, lostValues, reads);
        return new Rewrite() {
            @Override
            public List<Split> copiedRows() {
                return copied;
            }

            @Override
            public BatchWrite newWrite(WriteRequest request) {
                return table.newWrite(request, replaced);
            }
        };
    }

    /** Those whose values were given up by DROP COLUMN, and those that the directories' names hold anyway. */
    private List<String> spareColumns() {
        TableDefinition definition = table.definition();
        return Stream.concat(DroppedColumns.of(definition), Field.names(definition.partitionFields()).stream())
                .toList();
    }
}
