package dev.skep.engine.command;

import dev.skep.connector.Split;
import dev.skep.engine.analysis.ResolvedTable;
import dev.skep.engine.catalog.TableDefinition;
import dev.skep.engine.exec.Execution;
import dev.skep.engine.exec.PhysicalPlan.Slice;
import dev.skep.engine.exec.exchange.Splitting;
import dev.skep.engine.hive.AddressedRows;
import dev.skep.engine.hive.HiveTable;
import dev.skep.engine.hive.RemainingRows;
import dev.skep.engine.profile.Phase;
import dev.skep.engine.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * UPDATE, DELETE and MERGE. One query decides what becomes of each row, so that a source, a subquery or a random value
 * is read once. The files that lose rows are then copied without them, and the new rows join that write.
 */
final class ChangeRowsCommand implements Command {
    private final Statement.ChangeRows statement;
    private final StatementContext context;
    private final TableDefinition definition;
    private final FileRewrite rewrite;
    private final AddressedRows target;
    private final PlannedQuery query;

    ChangeRowsCommand(Statement.ChangeRows statement, StatementContext context) {
        this.statement = statement;
        this.context = context;
        definition = context.analysed(analyzer -> context.relations().table(statement.table()));
        rewrite = new FileRewrite(definition, statement.operation(), context);
        if (statement.source() != null) {
            context.hive().snapshot().mayOverwrite(definition);
        }
        ResolvedTable table = context.relations().forReading(definition, Map.of());
        target = new AddressedRows((HiveTable) table.table());
        ResolvedTable addressed = new ResolvedTable(
                table.displayName(), table.nameParts(), target, table.columns(), table.partitionColumns());
        query = PlannedQuery.of(
                context.analysed(analyzer -> analyzer.changeRows(statement, addressed, AddressedRows.ADDRESS)),
                "RewriteFiles (" + statement.operation() + ") " + definition.name() + " using " + definition.provider(),
                context.profile());
    }

    @Override
    public List<PlannedQuery> queries() {
        return List.of(query);
    }

    @Override
    public Output run() {
        context.session().transaction().checkWrite(false, definition.name());
        Execution execution = context.execution();
        RowChanges changes =
                context.profile().timed(Phase.RUN_QUERY, () -> new RowChanges(definition, query.physical(), execution));
        if (changes.count() > 0) {
            List<? extends Slice> added =
                    changes.added().balancedSlices(new Splitting(rewrite.targetFileSize(), false), execution);
            RemainingRows remaining = new RemainingRows(target, changes.removed(), emptied(changes));
            List<Split> kept = remaining
                    .scan(rewrite.oldFiles(), rewrite.allColumns(execution.threads()))
                    .splits();
            rewrite.replace(remaining.files(), pairedUp(kept, added), false, changes.count());
            if (statement.source() != null) {
                context.staged().dependOn(context.hive().snapshot().readsAt(definition.location()));
            }
        }
        return new Output(null, changes.count());
    }

    /** An updated row that was read with a fault, or only in part, would lose its other values unnoticed. */
    private RemainingRows.Emptied emptied(RowChanges changes) {
        if (!changes.hasUpdates()) {
            return RemainingRows.Emptied.SKIPPED;
        }
        return context.warnings().list().isEmpty() && rewrite.oldFiles().isColumnar()
                ? RemainingRows.Emptied.OPENED
                : RemainingRows.Emptied.READ;
    }

    /** A task writes files of its own, so new rows that ride with old ones make no more small files. */
    private static List<Split> pairedUp(List<Split> kept, List<? extends Slice> added) {
        List<Split> splits = new ArrayList<>(kept);
        for (int i = 0; i < added.size(); i++) {
            Slice slice = added.get(i);
            Split rows = builder -> slice.open();
            if (i < kept.size()) {
                splits.set(i, FileRewrite.chain(List.of(kept.get(i), rows)));
            } else {
                splits.add(rows);
            }
        }
        return splits;
    }
}
