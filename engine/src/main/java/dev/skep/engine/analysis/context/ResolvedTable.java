package dev.skep.engine.analysis.context;

import dev.skep.connector.Table;
import dev.skep.engine.catalog.ColumnDefinition;
import dev.skep.engine.sql.Name;
import java.util.List;

/**
 * A table to read or write.
 *
 * @param displayName how plans and errors name it
 * @param columns all of them, partition columns included, with CHAR and VARCHAR as declared
 */
public record ResolvedTable(
        String displayName,
        List<String> nameParts,
        Table table,
        List<ColumnDefinition> columns,
        List<String> partitionColumns)
        implements ResolvedRelation {
    /** A table that no catalog describes, such as {@code parquet.`path`}. */
    public static ResolvedTable uncatalogued(Name name, Table table) {
        List<ColumnDefinition> columns = table.columns().stream()
                .map(field -> new ColumnDefinition(field.name(), field.type(), null, null))
                .toList();
        return new ResolvedTable(name.toString(), name.parts(), table, columns, List.of());
    }
}
