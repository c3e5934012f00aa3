package dev.skep.engine.commit;

import dev.skep.engine.catalog.TableId;
import dev.skep.engine.commit.LogEntry.CatalogChange;
import dev.skep.engine.config.SessionSettings;
import dev.skep.engine.error.Condition;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Works out, under the lock, the log entry for a transaction's changes at one location. */
final class EntryPlanner {
    private final Tables tables;
    private final TableLog log;
    private final long version;
    private final Circumstances circumstances;
    private boolean skippedAll = true;

    /**
     * What the rest of the commit means for each of its tables.
     *
     * @param leaving the tables that give up their names, at any of the commit's locations
     * @param dropped what each of the managed tables that it drops takes with it
     * @param earlier in a rehearsal, the changes that will have been committed first
     */
    record Circumstances(
            Set<TableId> leaving,
            Map<TableId, OwnedFiles> dropped,
            List<ReadSet> reads,
            List<TableChange> earlier,
            SessionSettings settings) {}

    EntryPlanner(Tables tables, TableLog log, long version, Circumstances circumstances) {
        this.tables = tables;
        this.log = log;
        this.version = version;
        this.circumstances = circumstances;
    }

    LogEntry plan(List<TableChange> changes, @Nullable String transaction, @Nullable WriteId writeId) {
        Map<TableId, List<TableChange>> byTable = changes.stream()
                .collect(Collectors.groupingBy(change -> change.table().id(), LinkedHashMap::new, Collectors.toList()));
        FilePlan files = new FilePlan();
        List<CatalogChange> catalog = new ArrayList<>();
        long rows = 0;
        for (List<TableChange> ofTable : byTable.values()) {
            TablePlan plan = new TablePlan(tables, ofTable, files, circumstances);
            catalog.add(plan.change());
            skippedAll &= plan.skippedAll();
            rows += plan.rows();
        }
        Retirement retirement = new Retirement(
                tables,
                log,
                version,
                files.toRetire(),
                catalog.stream().anyMatch(change -> change.drop().givesUpDirectory()));
        List<FileMove> retired = new ArrayList<>(files.departures());
        retired.addAll(retirement.moves());
        if (catalog.stream().filter(change -> change.drop() == LogEntry.Drop.NO).count() > 1 && !retired.isEmpty()) {
            throw Condition.UNSUPPORTED_FEATURE.error("One commit cannot replace rows at " + log.location()
                    + " and write there through another table too. Commit them apart.");
        }
        retirement.made().forEach(files::make);
        catalog.forEach(change -> files.keep(change.addedDirectories()));
        LogEntry entry = new LogEntry(
                System.currentTimeMillis(),
                changes.stream().map(TableChange::operation).distinct().collect(Collectors.joining(", ")),
                rows,
                retired,
                files.arrivals(),
                catalog,
                transaction,
                writeId,
                tables.catalog().isShared(),
                files.made(),
                files.removed().stream()
                        .filter(name -> tables.storage().isDirectory(log.file(name)))
                        .map(name -> new LogEntry.Directory(
                                name, tables.storage().permissions().of(log.file(name))))
                        .toList(),
                log.isSettled(version - 1) ? null : true);
        if (!skippedAll) {
            new Preflight(tables, log, entry).check();
        }
        return entry;
    }

    /** After {@link #plan}: whether the changes found nothing to do, as when a concurrent writer has beaten IF NOT EXISTS. */
    boolean skippedAll() {
        return skippedAll;
    }
}
