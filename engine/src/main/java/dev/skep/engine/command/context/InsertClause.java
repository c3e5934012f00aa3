package dev.skep.engine.command.context;

import dev.skep.engine.sql.Name;
import dev.skep.engine.sql.Statement;
import java.util.List;

/**
 * How a statement matches its query to a table.
 *
 * @param table as the statement names it, whose position tells the branches of a multi-insert apart
 * @param columns the list of columns; empty for all
 * @param batch whether the statement runs for a batch of parameters
 */
public record InsertClause(Name table, List<String> columns, boolean byName, boolean batch) {
    public static InsertClause of(Statement.Insert insert, boolean batch) {
        return new InsertClause(
                insert.table(), insert.columns().stream().map(Name::last).toList(), insert.byName(), batch);
    }
}
