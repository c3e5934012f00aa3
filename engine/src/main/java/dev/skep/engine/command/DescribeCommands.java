package dev.skep.engine.command;

import dev.skep.connector.DataType;
import dev.skep.connector.Field;
import dev.skep.engine.catalog.ColumnDefinition;
import dev.skep.engine.catalog.TableDefinition;
import dev.skep.engine.commit.LogEntry;
import dev.skep.engine.commit.WriteId;
import dev.skep.engine.error.Condition;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.sql.Name;
import dev.skep.engine.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The DESCRIBE statements. */
record DescribeCommands(StatementContext context) {
    private static final List<Field> COLUMNS = Listing.strings("col_name", "data_type", "comment");
    private static final List<Field> HISTORY = List.of(
            new Field("version", DataType.BIGINT),
            new Field("timestamp", DataType.TIMESTAMP),
            new Field("operation", DataType.STRING),
            new Field("rows_written", DataType.BIGINT),
            new Field("files_added", DataType.INT),
            new Field("files_removed", DataType.INT),
            new Field("write_id", DataType.STRING));

    Command table(Statement.DescribeTable statement) {
        if (!statement.partition().isEmpty()) {
            throw Condition.UNSUPPORTED_FEATURE.error("Skep does not support DESCRIBE TABLE with a PARTITION clause.");
        }
        List<List<@Nullable Object>> rows = new ArrayList<>(
                columnsOf(statement.table()).stream().map(DescribeCommands::row).toList());
        if (context.relations().temporaryView(statement.table()) == null) {
            TableDefinition table = context.relations().tableOrView(statement.table());
            if (table.partitionColumnCount() > 0) {
                List<List<@Nullable Object>> partitions =
                        List.copyOf(rows.subList(rows.size() - table.partitionColumnCount(), rows.size()));
                rows.add(Listing.row("# Partition Information", "", ""));
                rows.add(Listing.row("# col_name", "data_type", "comment"));
                rows.addAll(partitions);
            }
            if (statement.extended()) {
                details(table).forEach((key, value) -> rows.add(Listing.row(key, value, "")));
            }
        }
        return new Listing(COLUMNS, rows::stream);
    }

    Command query(Statement.DescribeQuery statement) {
        List<ColumnDefinition> columns =
                columnsOf(context.<Plan>analysed(analyzer -> analyzer.query(statement.query())));
        return new Listing(COLUMNS, () -> columns.stream().map(DescribeCommands::row));
    }

    Command history(Statement.DescribeHistory statement) {
        TableDefinition table = context.relations().table(statement.table());
        return new Listing(
                HISTORY,
                () -> context.tables().history(table).stream().map(version -> {
                    LogEntry entry = version.entry();
                    WriteId writeId = entry.writeId();
                    return Listing.row(
                            version.number(),
                            Instant.ofEpochMilli(entry.timeMillis()),
                            entry.operation(),
                            entry.rows(),
                            entry.added().size(),
                            entry.retired().size(),
                            writeId == null ? null : writeId.id());
                }));
    }

    List<ColumnDefinition> columnsOf(Name name) {
        SessionState.TemporaryView view = context.relations().temporaryView(name);
        return view == null ? context.relations().tableOrView(name).columns() : view.columns();
    }

    private static List<ColumnDefinition> columnsOf(Plan plan) {
        return plan.output().stream()
                .map(column -> new ColumnDefinition(column.name(), column.type(), null, null))
                .toList();
    }

    private Map<String, String> details(TableDefinition table) {
        Map<String, String> details = new LinkedHashMap<>();
        details.put("", "");
        details.put("# Detailed Table Information", "");
        details.put("Catalog", SessionState.CATALOG);
        details.put("Database", table.name().database());
        details.put("Table", table.name().table());
        TableDefinition.View view = table.view();
        details.put("Type", view != null ? "VIEW" : table.external() ? "EXTERNAL" : "MANAGED");
        if (table.comment() != null) {
            details.put("Comment", table.comment());
        }
        if (view != null) {
            details.put("View Text", view.sql());
        } else {
            details.put("Provider", table.storedAs() ? "hive" : table.provider());
            details.put(
                    "Location",
                    context.tables().warehouse().toPath(table.location()).toString());
        }
        return details;
    }

    private static List<@Nullable Object> row(ColumnDefinition column) {
        return Listing.row(column.name(), column.type().toString(), column.comment());
    }
}
