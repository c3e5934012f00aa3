package dev.skep.engine.jdbcsource;

import dev.skep.connector.ConnectorException;
import dev.skep.connector.DataType;
import dev.skep.connector.Field;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The table that a write is for.
 *
 * @param columns the quoted names, in the order of Skep's columns
 * @param declarations the columns with their types, if the table must be created
 */
record Target(TableName table, String columns, @Nullable String declarations, boolean replacesRows) {
    enum Intent {
        APPEND,
        OVERWRITE,
        CREATE
    }

    static Target of(Database database, List<Field> fields, Intent intent) {
        JdbcOptions options = database.options();
        TableName table = TableName.parse(options.text("dbtable")).orElse(null);
        if (table == null || options.has("prepareQuery")) {
            throw JdbcOptions.invalid(
                    database.table() + " stands for a query. To be written, it needs a table's name as dbtable.");
        }
        List<SourceColumn> existing = database.call("write", link -> describe(database, link));
        if (!existing.isEmpty() && intent == Intent.CREATE && !options.truncate) {
            throw new ConnectorException(
                    "TABLE_OR_VIEW_ALREADY_EXISTS",
                    "42P07",
                    "The database already has the table " + table + ". To replace its rows, set the option truncate.",
                    null);
        }
        String columns = fields.stream()
                .map(field -> existing.isEmpty()
                        ? field.name()
                        : SourceColumn.named(field.name(), existing, database.table())
                                .name())
                .map(database.dialect()::quote)
                .collect(Collectors.joining(", "));
        if (existing.isEmpty()) {
            return new Target(table, columns, declarations(database, fields), false);
        }
        Target target = new Target(table, columns, null, intent != Intent.APPEND);
        return database.call("write", link -> {
            target.requireSafe(database, link);
            return target;
        });
    }

    /** Refuses a write that would change other tables, or that could not be undone. */
    void requireSafe(Database database, Link link) throws SQLException {
        Optional<String> engine = database.dialect().engineWithoutTransactions(link, table);
        if (engine.isPresent()
                && (replacesRows || !database.options().text("isolationLevel").equalsIgnoreCase("NONE"))) {
            throw Refusals.withoutTransactions(table, engine.get());
        }
        if (replacesRows) {
            database.dialect().requireEmptiesAlone(link, table, database.options());
        }
    }

    /** None if there is no such table. */
    private static List<SourceColumn> describe(Database database, Link link) throws SQLException {
        try {
            return SourceColumn.describe(link, database.options().select("*"));
        } catch (SQLException e) {
            if (database.dialect().isMissingTable(e)) {
                return List.of();
            }
            throw e;
        }
    }

    private static String declarations(Database database, List<Field> fields) {
        List<DataType> types = new ArrayList<>(Field.types(fields));
        if (database.options().has("createTableColumnTypes")) {
            for (Field chosen : database.scope().parseColumns(database.options().text("createTableColumnTypes"))) {
                int position = Field.indexOf(fields, chosen.name());
                if (position < 0) {
                    throw JdbcOptions.invalid("The option createTableColumnTypes names `" + chosen.name()
                            + "`, which is not among " + Field.names(fields) + ".");
                }
                types.set(position, chosen.type());
            }
        }
        Dialect dialect = database.dialect();
        return IntStream.range(0, fields.size())
                .mapToObj(i -> dialect.quote(fields.get(i).name()) + " " + dialect.declaration(types.get(i)))
                .collect(Collectors.joining(", "));
    }
}
