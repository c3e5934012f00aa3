package dev.skep.test;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skep.engine.format.HiveClasses;
import dev.skep.engine.format.registry.FileFormats;
import io.trino.hive.thrift.metastore.FieldSchema;
import io.trino.hive.thrift.metastore.Partition;
import io.trino.hive.thrift.metastore.SerDeInfo;
import io.trino.hive.thrift.metastore.StorageDescriptor;
import io.trino.hive.thrift.metastore.Table;
import io.trino.hive.thrift.metastore.ThriftHiveMetastore;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.transport.TSocket;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Skep in a new database of the shared metastore, beside a bare client that does what another engine would. */
abstract class MetastoreCase {
    static final HiveClasses TEXTFILE =
            FileFormats.named("textfile").orElseThrow().hiveClasses().orElseThrow();
    static final HiveClasses PARQUET =
            FileFormats.named("parquet").orElseThrow().hiveClasses().orElseThrow();
    static final HiveClasses ORC =
            FileFormats.named("orc").orElseThrow().hiveClasses().orElseThrow();

    final Service metastore = Metastores.shared();
    final String database = "d" + UUID.randomUUID().toString().replace("-", "");

    @TempDir
    Path directory;

    Warehouse skep;
    ThriftHiveMetastore.Client hive;

    @BeforeEach
    void connect() throws Exception {
        skep = new Warehouse(directory, directory + ";hive.metastore.connect.retries=1;metastore=" + metastore.address);
        skep.run("CREATE DATABASE " + database + " LOCATION '" + directory.resolve("db") + "'");
        skep.run("USE " + database);

        TSocket socket = new TSocket("localhost", URI.create(metastore.address).getPort());
        socket.open();
        hive = new ThriftHiveMetastore.Client(new TBinaryProtocol(socket));
    }

    @AfterEach
    void disconnect() throws Exception {
        metastore.tell("calls");
        skep.close();
        hive.dropDatabase(database, false, true);
        hive.getInputProtocol().getTransport().close();
    }

    String rows(String sql) throws SQLException {
        return skep.run(sql).toString();
    }

    void assertFails(String sql, String... parts) {
        assertThatThrownBy(() -> skep.run(sql)).hasMessageContainingAll(parts);
    }

    /** A managed text table of one column, {@code n}, with nothing of Spark's or Skep's. It is not yet created. */
    Table hiveTable(String name, FieldSchema... partitionKeys) {
        return new Table(
                name,
                database,
                "etl",
                0,
                0,
                0,
                storage(TEXTFILE, "db/" + name),
                List.of(partitionKeys),
                new HashMap<>(),
                null,
                null,
                "MANAGED_TABLE");
    }

    void addPartition(String table, String value, HiveClasses format, String location) throws TException {
        hive.addPartition(new Partition(List.of(value), database, table, 0, 0, storage(format, location), Map.of()));
    }

    void write(String file, String text) throws IOException {
        Files.createDirectories(directory.resolve(file).getParent());
        Files.writeString(directory.resolve(file), text);
    }

    private StorageDescriptor storage(HiveClasses format, String location) {
        return new StorageDescriptor(
                new ArrayList<>(List.of(new FieldSchema("n", "int", null))),
                "file:" + directory.resolve(location),
                format.inputFormat(),
                format.outputFormat(),
                false,
                -1,
                new SerDeInfo(null, format.serde(), new HashMap<>()),
                List.of(),
                List.of(),
                Map.of());
    }
}
