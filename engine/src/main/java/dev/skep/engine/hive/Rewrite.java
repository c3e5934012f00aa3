package dev.skep.engine.hive;

import dev.skep.engine.catalog.TableDefinition;
import dev.skep.engine.commit.FileMove;
import dev.skep.engine.commit.TableChange;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Old files whose place a write takes. The commit fails if one of them is gone by then.
 *
 * @param operation the statement, as the table's history shows it
 * @param rows how many rows that history shows as changed
 */
public record Rewrite(String operation, List<TableFile> replaced, long rows) {
    TableChange with(TableDefinition table, Set<String> partitions, List<FileMove> files) {
        return new TableChange.Write(
                table,
                operation,
                new TableChange.Replacement.Files(replaced.stream()
                        .collect(Collectors.groupingBy(
                                TableFile::partition, Collectors.mapping(TableFile::listed, Collectors.toList())))),
                partitions,
                files,
                rows);
    }
}
