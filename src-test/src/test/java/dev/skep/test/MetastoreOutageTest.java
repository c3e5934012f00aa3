package dev.skep.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.trino.hive.thrift.metastore.FieldSchema;
import io.trino.hive.thrift.metastore.Table;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A metastore that goes away in mid-commit, and what other engines may do before Skep finishes that commit. */
@NeedsServices
class MetastoreOutageTest extends MetastoreCase {
    @Test
    void completesAtAnotherAddressTheCommitThatKilledTheFirst(@TempDir Path home) throws Exception {
        String onDisk = "javax.jdo.option.ConnectionURL=jdbc:derby:" + home.resolve("derby") + ";create=true";
        int spare;
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            spare = socket.getLocalPort();
        }
        try (Service first = Metastores.version2(0, onDisk);
                Warehouse writer = new Warehouse(
                        home,
                        home + ";hive.metastore.client.connect.retry.delay=10ms;metastore=thrift://localhost:" + spare
                                + "," + first.address)) {
            writer.run("CREATE TABLE t USING orc PARTITIONED BY (p) AS SELECT id AS n, id AS p FROM range(2)");
            first.tell("die after add_partitions_req");
            assertThatThrownBy(() -> writer.run("INSERT OVERWRITE t VALUES (7, 1), (8, 2)"))
                    .hasMessageContainingAll("COMMIT_INCOMPLETE", first.address);
            assertThatThrownBy(() -> writer.run("SELECT * FROM t")).hasMessageContaining("METASTORE_UNAVAILABLE");
            try (Service second = Metastores.version2(spare, onDisk)) {
                assertThat(writer.run("SELECT * FROM t ORDER BY n")).hasToString("[[7, 1], [8, 2]]");
                assertThat(second.tell("calls")).contains("drop_partitions_req");
                assertThat(writer.run("SHOW PARTITIONS t")).hasToString("[[p=1], [p=2]]");
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"before", "after"})
    void completesEachKindOfCommit(String moment) throws Exception {
        interruptAndRecover(
                moment + " create_table", "CREATE TABLE t USING csv PARTITIONED BY (p) AS SELECT 1 AS n, 1 AS p");
        interruptAndRecover(moment + " add_partitions_req", "INSERT INTO t VALUES (2, 2)");
        interruptAndRecover(moment + " alter_table_with_environment_context", "ALTER TABLE t ADD COLUMNS (m INT)");
        interruptAndRecover(moment + " drop_partitions_req", "ALTER TABLE t DROP PARTITION (p = 1)");
        interruptAndRecover(moment + " create_table", "ALTER TABLE t RENAME TO u");
        assertThat(rows("SHOW TABLES")).isEqualTo("[[" + database + ", u, false]]");
        assertThat(rows("SELECT * FROM u")).isEqualTo("[[2, null, 2]]");
        assertThat(hive.getAllTables(database)).containsExactly("u");
        assertThat(hive.getPartitionNames(database, "u", (short) -1)).containsExactly("p=2");
        interruptAndRecover(moment + " drop_table", "DROP TABLE u");
        assertThat(skep.run("SHOW TABLES")).isEmpty();
        assertThat(directory.resolve("db")).isEmptyDirectory();
    }

    @Test
    void leavesAloneATableThatWasDroppedAndMadeAgain() throws Exception {
        skep.run("CREATE TABLE t (n INT) PARTITIONED BY (p INT) STORED AS TEXTFILE");
        interrupt("before add_partitions_req", "INSERT INTO t VALUES (1, 1)");
        recreate();
        skep.run("INSERT INTO t (n) VALUES (2)");
        assertThat(rows("SELECT n FROM t ORDER BY n")).isEqualTo("[[2], [9]]");

        skep.run("REPLACE TABLE t (n INT) USING csv");
        interrupt("before drop_table", "DROP TABLE t");
        recreate();
        assertThat(rows("SELECT n FROM t")).isEqualTo("[[9]]");
    }

    @Test
    void doesNotReplaceATableThatTookTheNameMeanwhile() throws Exception {
        interrupt(
                "before create_table", "CREATE TABLE t LOCATION '" + directory.resolve("x") + "' AS SELECT 1 AS other");
        hive.createTable(hiveTable("t"));
        assertThat(rows("SHOW COLUMNS IN t")).isEqualTo("[[n]]");
        assertThat(skep.dataFiles("x")).hasSize(1);
    }

    @Test
    void keepsWhatAnotherEngineChangedMeanwhile() throws Exception {
        hive.createTable(hiveTable("t", new FieldSchema("p", "int", null)));
        interrupt("before add_partitions_req", "INSERT INTO t VALUES (1, 1)");
        addPartition("t", "1", TEXTFILE, "theirs");
        write("theirs/000000_0", "2\n");
        assertThat(rows("SELECT n FROM t ORDER BY n")).isEqualTo("[[1], [2]]");

        interrupt("before alter_table_with_environment_context", "ALTER TABLE t ADD COLUMNS (ours INT)");
        Table table = hive.getTable(database, "t");
        table.getSd().addToCols(new FieldSchema("theirs", "int", null));
        table.putToParameters("a", "b");
        hive.alterTable(database, "t", table);
        assertThat(rows("SHOW COLUMNS IN t")).isEqualTo("[[n], [theirs], [ours], [p]]");
        assertThat(rows("SHOW TBLPROPERTIES t")).isEqualTo("[[a, b]]");
    }

    @Test
    void keepsAPartitionThatAnotherEngineFilledAgain() throws Exception {
        skep.run("CREATE TABLE t USING csv PARTITIONED BY (p) AS SELECT 1 AS n, 1 AS p");
        interrupt("before drop_partitions_req", "INSERT OVERWRITE t VALUES (2, 2)");
        write("db/t/p=1/theirs.csv", "3\n");
        assertThat(rows("SELECT * FROM t ORDER BY n")).isEqualTo("[[2, 2], [3, 1]]");
    }

    private void recreate() throws Exception {
        hive.dropTable(database, "t", true);
        hive.createTable(hiveTable("t"));
        write("db/t/000000_0", "9\n");
    }

    private void interruptAndRecover(String moment, String sql) throws Exception {
        interrupt(moment, sql);
        skep.run("SHOW TABLE EXTENDED LIKE '*'");
    }

    private void interrupt(String moment, String sql) throws IOException {
        metastore.tell("hang up " + moment);
        assertFails(sql, "COMMIT_INCOMPLETE");
        metastore.tell("calls");
    }
}
