package dev.skep.engine.hive.write;

import dev.skep.engine.catalog.TableDefinition;
import dev.skep.engine.commit.FileMove;
import dev.skep.engine.commit.ReadSet;
import dev.skep.engine.commit.TableChange;
import dev.skep.engine.commit.Transaction;
import dev.skep.engine.error.Condition;
import dev.skep.engine.error.Warnings;
import dev.skep.engine.hive.TableFile;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * Old files whose place a write takes. The commit fails if one of them is gone by then.
 *
 * @param operation the statement, as the table's history shows it
 * @param rows how many rows that history shows as changed
 * @param lostValues what was read as NULL, or dropped, while their rows were copied
 * @param reads what else must be unchanged at the commit
 */
public record ReplacedFiles(
        String operation, List<TableFile> replaced, long rows, Warnings lostValues, Supplier<List<ReadSet>> reads) {
    /** Adds the replacement to the transaction, unless that would lose values. */
    void replaceWith(TableDefinition table, Set<String> partitions, List<FileMove> files, Transaction transaction) {
        if (!lostValues.list().isEmpty()) {
            throw Condition.MALFORMED_RECORD_IN_PARSING.error(
                    operation + " would lose values that it cannot read, and changed nothing. "
                            + lostValues.list().get(0).detail()
                            + " Mend the file or, to give those values up, overwrite " + table.name()
                            + " with its own rows.");
        }
        transaction.add(new TableChange.Write(
                table,
                operation,
                new TableChange.Replacement.Files(replaced.stream()
                        .collect(Collectors.groupingBy(
                                TableFile::partition, Collectors.mapping(TableFile::listed, Collectors.toList())))),
                partitions,
                files,
                rows));
        transaction.dependOn(reads.get());
    }
}
