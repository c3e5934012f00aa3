package dev.skep.engine.command.ddl;

import dev.skep.engine.catalog.TableDefinition;
import dev.skep.engine.command.context.StatementContext;
import dev.skep.engine.format.FormatProvider;
import dev.skep.engine.hive.read.PartitionReaders;
import dev.skep.engine.hive.table.HiveTable;
import dev.skep.engine.sql.Alteration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How the readers of a table, Skep or another, find its columns in its files. Both ways may hold at once.
 *
 * @param byPosition why their order matters, if it does
 */
record ColumnMatching(boolean byName, @Nullable String byPosition) {
    /** This may open every file, and so is asked before the table is locked. */
    private static ColumnMatching of(TableDefinition table, StatementContext context) {
        HiveTable files = new HiveTable(table, context.hive(), Map.of());
        List<TableDefinition> formats = files.formatsInUse();
        boolean byName = !formats.stream().allMatch(PartitionReaders::readsByPosition);
        Optional<TableDefinition> positional = formats.stream()
                .filter(format -> format.formatHas(FormatProvider.Trait.POSITIONAL_IN_TRINO))
                .findFirst();
        if (positional.isPresent()
                && (table.storedAs() || context.tables().catalog().isShared())) {
            return new ColumnMatching(
                    byName,
                    "Trino reads the columns of its "
                            + positional.get().provider().toUpperCase(Locale.ROOT) + " files by position");
        }
        boolean ordered =
                formats.stream().anyMatch(PartitionReaders::readsByPosition) || files.hasFilesWhoseNamesAreIgnored();
        return new ColumnMatching(byName, ordered ? "its files hold their columns by position" : null);
    }

    /** As {@link #of}, but with no look at the files for an action that leaves every name and place as it is. */
    static ColumnMatching before(Alteration.OfColumns action, TableDefinition table, StatementContext context) {
        boolean harmless = action instanceof Alteration.AddColumns
                || (action instanceof Alteration.ChangeColumns change
                        && change.changes().stream().allMatch(each -> each.newName() == null));
        return harmless ? new ColumnMatching(true, null) : of(table, context);
    }
}
