package dev.skep.engine.command.transaction;

import dev.skep.connector.Field;
import dev.skep.connector.capability.SupportsBufferedAppends;
import dev.skep.engine.catalog.TableDefinition;
import dev.skep.engine.exec.write.WriteGroups;
import dev.skep.engine.memory.MemoryBudget;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Predicate;

/** The rows that a transaction's INSERTs have appended and that are not written yet, in one buffer for each table. */
public final class AppendBuffers {
    /** Each statement leaves at least one run, whose index stays in memory even if its rows spill. */
    private static final int MOST_RUNS = 50_000;

    private final Map<TableDefinition, WriteGroups> buffers = new LinkedHashMap<>();

    public WriteGroups of(TableDefinition definition, SupportsBufferedAppends table, MemoryBudget memory) {
        return buffers.computeIfAbsent(
                definition,
                key -> new WriteGroups(Field.types(definition.rowFields()), table.appendDistribution(), memory));
    }

    boolean holdsRows(Predicate<TableDefinition> chosen) {
        return buffers.entrySet().stream()
                .anyMatch(buffer ->
                        chosen.test(buffer.getKey()) && buffer.getValue().runCount() > 0);
    }

    /** Hands over the buffers of the chosen tables, and any that have grown unwieldy. One whose write fails is kept. */
    public void drain(Predicate<TableDefinition> chosen, BiConsumer<TableDefinition, WriteGroups> write) {
        for (Map.Entry<TableDefinition, WriteGroups> buffer : List.copyOf(buffers.entrySet())) {
            WriteGroups rows = buffer.getValue();
            if (chosen.test(buffer.getKey()) || rows.runCount() > MOST_RUNS) {
                if (rows.runCount() > 0) {
                    write.accept(buffer.getKey(), rows);
                }
                buffers.remove(buffer.getKey());
                rows.close();
            }
        }
    }

    void discard() {
        buffers.values().forEach(WriteGroups::close);
        buffers.clear();
    }
}
