package dev.skep.engine.analysis;

import dev.skep.engine.sql.Query;
import java.util.List;

/**
 * A view to expand.
 *
 * @param columnNames by position; empty if the columns keep the query's names
 * @param context resolves the names within the query, which may have been written in another database
 */
public record ResolvedView(List<String> nameParts, Query query, List<String> columnNames, AnalysisContext context)
        implements ResolvedRelation {}
