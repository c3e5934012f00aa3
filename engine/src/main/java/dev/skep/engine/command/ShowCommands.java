package dev.skep.engine.command;

import dev.skep.connector.DataType;
import dev.skep.connector.Field;
import dev.skep.engine.analysis.ResolvedTable;
import dev.skep.engine.catalog.ColumnDefinition;
import dev.skep.engine.error.Condition;
import dev.skep.engine.hive.HiveTable;
import dev.skep.engine.sql.Name;
import dev.skep.engine.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The SHOW statements. */
record ShowCommands(StatementContext context) {
    Command databases(Statement.ShowDatabases statement) {
        return names(
                "namespace",
                statement.pattern(),
                () -> context.tables().catalog().databaseNames());
    }

    Command tables(Statement.ShowTables statement) {
        Name named = statement.database();
        String database = context.tables()
                .catalog()
                .requireDatabase(named == null ? context.session().database() : Relations.databaseName(named))
                .name();
        Predicate<String> matches = matcher(statement.pattern());
        return new Listing(
                List.of(
                        new Field("namespace", DataType.STRING),
                        new Field("tableName", DataType.STRING),
                        new Field("isTemporary", DataType.BOOLEAN)),
                () -> Stream.concat(
                        context.tables().list(database).stream()
                                .filter(matches)
                                .map(table -> Listing.row(database, table, false)),
                        context.session().temporaryViews().keySet().stream()
                                .filter(matches)
                                .map(view -> Listing.row("", view, true))));
    }

    Command partitions(Statement.ShowPartitions statement) {
        ResolvedTable resolved =
                context.relations().forReading(context.relations().table(statement.table()), Map.of());
        HiveTable table = Relations.requireFiles(resolved, "SHOW PARTITIONS");
        if (resolved.partitionColumns().isEmpty()) {
            throw Condition.INVALID_PARTITION_OPERATION.subclassError(
                    "PARTITION_SCHEMA_IS_EMPTY", "The table " + resolved.displayName() + " is not partitioned.");
        }
        Predicate<String> matches = table.partitionScheme()
                .matcher(context.analysed(analyzer -> analyzer.partitionValues(statement.partition(), resolved)));
        return names(
                "partition",
                null,
                () -> table.contents().partitions().stream().filter(matches).toList());
    }

    Command columns(Statement.ShowColumns statement) {
        List<ColumnDefinition> columns = new DescribeCommands(context).columnsOf(statement.table());
        return names(
                "col_name",
                null,
                () -> columns.stream().map(ColumnDefinition::name).toList());
    }

    static Command names(String column, @Nullable String pattern, Supplier<List<String>> names) {
        return new Listing(
                Listing.strings(column),
                () -> names.get().stream().filter(matcher(pattern)).map(name -> Listing.row(name)));
    }

    /** In these patterns {@code *} is any text, {@code .} any character, and {@code |} parts alternatives. */
    private static Predicate<String> matcher(@Nullable String pattern) {
        String regex = (pattern == null ? "*" : pattern.strip())
                .codePoints()
                .mapToObj(c -> c == '*'
                        ? ".*"
                        : c == '|' || c == '.' ? Character.toString(c) : Pattern.quote(Character.toString(c)))
                .collect(Collectors.joining());
        return Pattern.compile(regex, Pattern.CASE_INSENSITIVE | Pattern.DOTALL).asMatchPredicate();
    }
}
