package dev.skep.engine.command.ddl;

import dev.skep.connector.Field;
import dev.skep.connector.WriteRequest;
import dev.skep.engine.catalog.TableDefinition;
import dev.skep.engine.catalog.TableName;
import dev.skep.engine.command.context.InsertClause;
import dev.skep.engine.command.context.PlannedQuery;
import dev.skep.engine.command.context.StatementContext;
import dev.skep.engine.command.write.TableWrite;
import dev.skep.engine.commit.TableChange;
import dev.skep.engine.error.SkepException;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.sql.Query;
import dev.skep.engine.sql.Statement;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The table that a CREATE or REPLACE declares, and the write that fills it if it has a query. */
record NewTable(TableDefinition table, @Nullable TableWrite write) {
    static NewTable of(
            Statement.CreateTable statement, TableName name, WriteRequest.Mode mode, StatementContext context) {
        Query query = statement.query();
        if (query == null) {
            TableDefinition table = new TableDeclaration(statement, name, context).define(List.of());
            // Only files that were there before the table can lack one of its columns.
            return new NewTable(
                    table.external() && !table.storedAs()
                            ? table.withColumns(table.columns().stream()
                                    .map(column -> ColumnDefaults.forOldFilesToo(column, name, context))
                                    .toList())
                            : table,
                    null);
        }
        Plan rows = context.analysed(analyzer -> analyzer.query(query));
        TableDefinition table = new TableDeclaration(statement, name, context).define(PlannedQuery.columnsOf(rows));
        Plan fitted = context.analysed(analyzer -> analyzer.fitToColumns(rows, name.toString(), table.columns()));
        InsertClause clause =
                new InsertClause(statement.name(), Field.names(PlannedQuery.columnsOf(rows)), false, false);
        WriteRequest request = new WriteRequest(mode, Map.of(), Map.of());
        return new NewTable(
                table,
                new TableWrite(table, context.opener().forWriting(table), request, fitted, false, clause, context));
    }

    /** Stages the table, with its query's rows if it has one, and returns their number. */
    long create(TableChange.Create.IfExists ifExists, StatementContext context) {
        TableDefinition stored = table.withFormat(
                table.provider(), context.opener().withSecretsApart(table.provider(), table.options()));
        long rows = 0;
        if (write != null) {
            try {
                context.tables().requireEmptyLocation(table);
            } catch (SkepException e) {
                // The files may be those of a concurrent writer that has just made the table.
                if (context.tables().find(table.name()).isEmpty()) {
                    throw e;
                }
                if (ifExists == TableChange.Create.IfExists.IGNORE) {
                    return 0;
                }
                throw ifExists.refusal(table.name());
            }
            context.staged().willCreate(table);
            rows = write.runFirst();
        }
        context.staged().add(new TableChange.Create(stored, ifExists));
        return rows;
    }

    List<PlannedQuery> queries() {
        return write == null ? List.of() : List.of(write.query());
    }
}
