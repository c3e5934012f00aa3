package dev.skep.engine.catalog.metastore;

import dev.skep.engine.catalog.TableDefinition;
import dev.skep.engine.catalog.TableId;
import dev.skep.engine.catalog.TableName;
import dev.skep.engine.error.Condition;
import dev.skep.engine.storage.Warehouse;
import io.trino.hive.thrift.metastore.AlreadyExistsException;
import io.trino.hive.thrift.metastore.ClientCapabilities;
import io.trino.hive.thrift.metastore.ClientCapability;
import io.trino.hive.thrift.metastore.EnvironmentContext;
import io.trino.hive.thrift.metastore.FieldSchema;
import io.trino.hive.thrift.metastore.GetTableRequest;
import io.trino.hive.thrift.metastore.GetTablesRequest;
import io.trino.hive.thrift.metastore.MetaException;
import io.trino.hive.thrift.metastore.NoSuchObjectException;
import io.trino.hive.thrift.metastore.Table;
import io.trino.hive.thrift.metastore.ThriftHiveMetastore.Client;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/**
 * The metastore's tables, over one connection. It is never asked to delete data, nor to rename a table, for then it
 * would move the directory.
 */
record StoredTables(Client client, Warehouse warehouse) {
    private static final int PAGE = 100;
    private static final int MOST_ATTEMPTS = 10;

    record Found(Table record, TableDefinition table) {}

    /** Keeps the metastore from listing files to fill in their number and size. */
    static EnvironmentContext keepingStatistics() {
        return new EnvironmentContext(Map.of("DO_NOT_UPDATE_STATS", "true"));
    }

    Optional<Found> find(TableName name) throws TException {
        GetTableRequest request = new GetTableRequest(name.database(), name.table());
        request.setCapabilities(capabilities());
        try {
            return Optional.of(found(client.getTableReq(request).getTable()));
        } catch (NoSuchObjectException e) {
            return Optional.empty();
        }
    }

    List<TableDefinition> all(String database) throws TException {
        List<String> names = client.getAllTables(database);
        List<TableDefinition> tables = new ArrayList<>();
        for (int start = 0; start < names.size(); start += PAGE) {
            GetTablesRequest request = new GetTablesRequest(database);
            request.setTblNames(names.subList(start, Math.min(names.size(), start + PAGE)));
            request.setCapabilities(capabilities());
            client.getTableObjectsByNameReq(request).getTables().forEach(record -> tables.add(found(record).table));
        }
        return tables;
    }

    /** Without this one, Hive 3 would not even show such a table. */
    private static ClientCapabilities capabilities() {
        return new ClientCapabilities(List.of(ClientCapability.INSERT_ONLY_TABLES));
    }

    private Found found(Table record) {
        record.setSd(StoredFormats.completed(record.getSd()));
        record.setParameters(Objects.requireNonNullElseGet(record.getParameters(), HashMap::new));
        record.setPartitionKeys(Objects.requireNonNullElseGet(record.getPartitionKeys(), ArrayList::new));
        return new Found(record, new TableReader(warehouse, record).read());
    }

    void revive(TableDefinition table, Archive archive) throws TException {
        Table record = archive.table();

        new TableWriter(warehouse, record).storeIdentity(table);
        create(table, record);
        partitionsOf(new Found(record, table)).addRecords(archive.partitions());
    }

    Optional<Found> find(TableId id) throws TException {
        return find(id.name()).filter(found -> found.table.id().equals(id));
    }

    StoredPartitions partitionsOf(Found found) {
        return new StoredPartitions(client, warehouse, found.record, found.table);
    }

    void create(TableDefinition table, @Nullable TableId replaced, String owner) throws TException {
        if (replaced != null) {
            drop(replaced);
        }
        create(table, TableWriter.create(warehouse, table, owner));
    }

    /** Does nothing if the table has been dropped since. */
    void alter(TableDefinition before, TableDefinition after) throws TException {
        change(before.id(), record -> {
            new TableWriter(warehouse, record).alter(before, after);
            return true;
        });
    }

    /** Gives a table its new name or location. The old record is gone if recovery finished that side first. */
    void move(TableDefinition before, TableDefinition after, String owner) throws TException {
        Found old = find(before.id()).orElse(null);
        if (old == null) {
            create(after, null, owner);
        } else if (before.name().equals(after.name())) {
            alter(before, after);
        } else {
            Table copy = old.record.deepCopy();
            new TableWriter(warehouse, copy).alter(before, after);
            create(after, copy);
            if (after.partitionColumnCount() > 0) {
                partitionsOf(new Found(copy, after)).inherit(partitionsOf(old));
            }
        }
    }

    void drop(TableId id) throws TException {
        if (find(id).isPresent()) {
            client.dropTable(id.name().database(), id.name().table(), false);
        }
    }

    /** Returns the table, unless it is gone. */
    Optional<Found> clearStatistics(TableId id) throws TException {
        return change(id, record -> Parameters.clearStatistics(record.getParameters()));
    }

    private void create(TableDefinition table, Table record) throws TException {
        try {
            if (find(table.id()).isEmpty()) {
                client.createTable(record);
            }
        } catch (AlreadyExistsException e) {
            // A call whose connection broke may have been slow to finish.
            if (find(table.id()).isEmpty()) {
                throw Condition.TABLE_OR_VIEW_ALREADY_EXISTS.error(
                        "Cannot create " + table.name() + ", since another engine has just done so.", e);
            }
        }
    }

    /** Stores the record if {@code edit} says that it has changed it, and starts again if another engine has meanwhile. */
    private Optional<Found> change(TableId id, Predicate<Table> edit) throws TException {
        for (int attempt = 1; ; attempt++) {
            Optional<Found> found = find(id);
            Table record = found.map(Found::record).orElse(null);
            String changed = record == null ? null : record.getParameters().remove(Parameters.CHANGE_TIME);
            List<String> columns = record == null ? List.of() : columnNames(record);
            if (record == null || !edit.test(record)) {
                return found;
            }
            Map<String, String> conditions = new HashMap<>(keepingStatistics().getProperties());
            if (Collections.indexOfSubList(columnNames(record), columns) != 0) {
                // Hive gives a partition's columns to its table's in order, so they must move together.
                conditions.put("CASCADE", "true");
            }
            if (changed != null) {
                conditions.put("expected_parameter_key", Parameters.CHANGE_TIME);
                conditions.put("expected_parameter_value", changed);
            }
            try {
                client.alterTableWithEnvironmentContext(
                        record.getDbName(), record.getTableName(), record, new EnvironmentContext(conditions));
                return found;
            } catch (MetaException e) {
                if (attempt == MOST_ATTEMPTS || !String.valueOf(e.getMessage()).contains("has been modified")) {
                    throw e;
                }
            }
        }
    }

    private static List<String> columnNames(Table record) {
        return record.getSd().getCols().stream().map(FieldSchema::getName).toList();
    }
}
