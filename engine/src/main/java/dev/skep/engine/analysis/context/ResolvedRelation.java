package dev.skep.engine.analysis.context;

import java.util.List;

/** What a name in a FROM clause stands for. */
public sealed interface ResolvedRelation permits ResolvedTable, ResolvedView {
    /** The parts of the full name, such as catalog, database and table. Any ending of them qualifies a column. */
    List<String> nameParts();
}
