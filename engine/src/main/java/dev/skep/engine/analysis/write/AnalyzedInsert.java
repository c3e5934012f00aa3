package dev.skep.engine.analysis.write;

import dev.skep.engine.plan.Plan;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What an INSERT writes.
 *
 * @param staticPartition the values that the PARTITION clause gives, under the table's names and in its order
 * @param rows its output is all the table's columns, in order, with STRING for CHAR and VARCHAR
 */
public record AnalyzedInsert(Map<String, @Nullable Object> staticPartition, Plan rows) {}
