package dev.skep.engine.command;

import dev.skep.connector.DataType;
import dev.skep.connector.Field;
import dev.skep.connector.WriteRequest;
import dev.skep.engine.catalog.Catalog;
import dev.skep.engine.catalog.ColumnDefinition;
import dev.skep.engine.catalog.DatabaseDefinition;
import dev.skep.engine.catalog.TableDefinition;
import dev.skep.engine.catalog.TableId;
import dev.skep.engine.commit.TableChange;
import dev.skep.engine.commit.Transaction;
import dev.skep.engine.config.SessionSettings;
import dev.skep.engine.error.Condition;
import dev.skep.engine.error.SkepException;
import dev.skep.engine.format.FileFormats;
import dev.skep.engine.hive.HiveTable;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.sql.Statement;
import dev.skep.engine.storage.NioFileSystem;
import dev.skep.engine.storage.Storage;
import dev.skep.engine.storage.Warehouse;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;

/** INSERT OVERWRITE DIRECTORY: the write of a table that has no record, over all that the directory holds. */
final class DirectoryWrite {
    private final StatementContext context;
    private final Warehouse warehouse;
    private final Path path;
    private final TableDefinition target;
    private final TableWrite write;

    DirectoryWrite(Statement.InsertDirectory insert, StatementContext context) {
        this.context = context;
        warehouse = context.tables().warehouse();
        Statement.RowFormat rowFormat = insert.rowFormat();
        String using = insert.using();
        String provider = (using != null
                        ? using
                        : HiveStorage.of(insert.storedAs(), rowFormat).name())
                .toLowerCase(Locale.ROOT);
        if (!FileFormats.isKnown(provider)) {
            throw Condition.UNSUPPORTED_FEATURE.error(
                    "Skep cannot write a directory USING " + provider + ". The formats are " + FileFormats.NAMES + ".");
        }
        Map<String, String> options =
                SessionSettings.ignoringCase(insert.options(), HiveStorage.options(provider, rowFormat));
        List<String> paths = Stream.of(insert.path(), options.remove("path"))
                .filter(Objects::nonNull)
                .toList();
        if (paths.size() != 1) {
            throw Condition.INVALID_LOCATION.error(
                    "Give the directory once: after DIRECTORY, or as the option `path`.");
        }
        Storage storage = warehouse.storage();
        path = insert.local()
                ? storage.locateLocally(paths.get(0))
                : storage.locate(paths.get(0), storage.workingDirectory());
        Plan rows = context.analysed(analyzer -> analyzer.query(insert.query()));
        List<Field> fields = PlannedQuery.columnsOf(rows);
        TableDeclaration.requireDistinct(Field.names(fields));
        List<ColumnDefinition> columns = fields.stream()
                .map(field -> new ColumnDefinition(
                        field.name(),
                        field.type().kind() == DataType.Kind.VOID ? DataType.STRING : field.type(),
                        null,
                        null))
                .toList();
        target = new TableDefinition(
                TableId.DIRECTORY,
                provider,
                using == null,
                columns,
                0,
                warehouse.toLocation(path),
                true,
                options,
                Map.of(),
                null,
                null,
                null,
                null);
        HiveTable table = new HiveTable(target, context.hive(), Map.of());
        table.checkStorable();
        write = new TableWrite(
                target,
                table,
                new WriteRequest(WriteRequest.Mode.OVERWRITE, Map.of(), Map.of()),
                context.analysed(analyzer -> analyzer.fitToColumns(rows, path.toString(), columns)),
                false,
                context);
    }

    PlannedQuery query() {
        return write.query();
    }

    long run() {
        refuseIfPrecious();
        Transaction transaction = context.staged();
        transaction.willCreate(target);

        long rows = write.run();
        transaction.add(new TableChange.ClearDirectory(
                target, transaction.staging(target).successMarker()));
        return rows;
    }

    private void refuseIfPrecious() {
        Storage storage = warehouse.storage();
        refuseIfHolds(warehouse.root(), "the warehouse");
        refuseIfHolds(storage.resolve(storage.workingDirectory()), "the working directory");
        refuseIfHolds(
                storage.resolve(NioFileSystem.toHadoop(java.nio.file.Path.of(System.getProperty("user.home")))),
                "the home directory");

        for (DatabaseDefinition database : context.tables().allDatabases()) {
            refuseIfHolds(warehouse.toPath(database.location()), "the database " + database.name());
        }
        context.tables().allTables().forEach(this::refuseIfShared);
    }

    private void refuseIfShared(TableDefinition table) {
        Catalog catalog = context.tables().catalog();
        List<String> locations = new ArrayList<>(List.of(table.location()));
        if (table.partitionColumnCount() > 0) {
            locations.addAll(catalog.partitionLocations(table.id(), catalog.partitions(table.id(), List.of()))
                    .values());
        }
        for (String location : locations) {
            Path place = warehouse.toPath(location);
            refuseIfHolds(place, "the table " + table.name());
            if (Storage.isWithin(path, place)) {
                throw refusal("lies in the table " + table.name());
            }
        }
    }

    private void refuseIfHolds(Path place, String description) {
        if (Storage.isWithin(place, path)) {
            throw refusal("holds " + description);
        }
    }

    private SkepException refusal(String reason) {
        return Condition.UNSUPPORTED_OVERWRITE.subclassError(
                "PATH", "Cannot overwrite " + path + ", which " + reason + ". Choose another directory.");
    }
}
