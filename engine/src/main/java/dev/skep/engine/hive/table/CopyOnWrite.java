package dev.skep.engine.hive.table;

import dev.skep.connector.Table;
import dev.skep.connector.capability.Rewrite;
import dev.skep.connector.capability.RowChange;
import dev.skep.engine.catalog.TableDefinition;
import dev.skep.engine.hive.HiveContext;
import java.util.List;
import java.util.Map;

/** An UPDATE, DELETE or MERGE of a Hive table. The files that lose rows are copied without them. */
final class CopyOnWrite implements RowChange {
    private final TableDefinition definition;
    private final boolean hasSource;
    private final HiveContext context;
    private final FileRewrite rewrite;
    private final AddressedRows addressed;

    CopyOnWrite(HiveTable table, String operation, boolean hasSource, HiveContext context) {
        definition = table.definition();
        this.hasSource = hasSource;
        this.context = context;
        rewrite = new FileRewrite(table, operation, context);
        if (hasSource) {
            context.snapshot().mayOverwrite(definition);
        }
        addressed = new AddressedRows(new HiveTable(definition, context, Map.of()).forReading());
    }

    @Override
    public Table addressedRows() {
        return addressed;
    }

    @Override
    public Rewrite rewrite(Decision decision, int parallelism) {
        RemainingRows remaining = new RemainingRows(addressed, decision.removed(), emptied(decision));
        return rewrite.replacing(
                remaining.files(),
                remaining
                        .scan(rewrite.oldFiles(), rewrite.allColumns(parallelism))
                        .splits(),
                decision.changedRows(),
                () -> hasSource ? context.snapshot().readsAt(definition.location()) : List.of());
    }

    /** An updated row that was read with a fault, or only in part, would lose its other values unnoticed. */
    private RemainingRows.Emptied emptied(Decision decision) {
        if (!decision.hasUpdates()) {
            return RemainingRows.Emptied.SKIPPED;
        }
        return context.warnings().list().isEmpty() && rewrite.oldFiles().isColumnar()
                ? RemainingRows.Emptied.OPENED
                : RemainingRows.Emptied.READ;
    }
}
