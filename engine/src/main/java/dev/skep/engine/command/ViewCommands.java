package dev.skep.engine.command;

import dev.skep.connector.Field;
import dev.skep.engine.analysis.Analyzer;
import dev.skep.engine.error.Condition;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.sql.Name;
import dev.skep.engine.sql.Statement;
import java.util.List;
import java.util.Locale;

/** Temporary views, which last as long as their session. */
record ViewCommands(StatementContext context) {
    Command create(Statement.CreateView statement) {
        Name name = statement.name();
        if (!statement.temporary()) {
            throw Condition.UNSUPPORTED_FEATURE.error(
                    "Skep does not support permanent views. Use CREATE TEMPORARY VIEW.");
        }
        if (name.parts().size() > 1) {
            throw Condition.INVALID_SQL_SYNTAX.error(
                    "The name of the temporary view " + name + " cannot have a database.");
        }
        String database = context.session().database();
        Plan plan = new Analyzer(context.relations().within(name.last(), database)).query(statement.query());
        List<String> columns =
                statement.columns().stream().map(Statement.ViewColumn::name).toList();
        if (!columns.isEmpty() && columns.size() != plan.output().size()) {
            throw Condition.CREATE_VIEW_COLUMN_ARITY_MISMATCH.error("The view " + name + " names " + columns.size()
                    + " columns, but its query has " + plan.output().size() + ".");
        }
        TableDeclaration.requireDistinct(columns.isEmpty() ? Field.names(PlannedQuery.columnsOf(plan)) : columns);
        return Command.of(() -> {
            if (!statement.replace() && context.relations().temporaryView(name) != null) {
                throw Condition.TABLE_OR_VIEW_ALREADY_EXISTS.error(
                        "The temporary view " + name + " exists. Use CREATE OR REPLACE.");
            }
            context.session()
                    .temporaryViews()
                    .put(
                            name.last().toLowerCase(Locale.ROOT),
                            new SessionState.TemporaryView(statement.query(), columns, database));
        });
    }

    Command drop(Statement.DropView statement) {
        return Command.of(() -> {
            if (context.relations().temporaryView(statement.name()) != null) {
                context.session().temporaryViews().remove(statement.name().last());
            } else if (context.tables()
                    .find(context.relations().tableName(statement.name()))
                    .isPresent()) {
                throw Condition.OPERATION_NOT_ALLOWED.error(statement.name() + " is a table. Use DROP TABLE.");
            } else if (!statement.ifExists()) {
                throw Condition.TABLE_OR_VIEW_NOT_FOUND.error("The view " + statement.name() + " cannot be found.");
            }
        });
    }
}
