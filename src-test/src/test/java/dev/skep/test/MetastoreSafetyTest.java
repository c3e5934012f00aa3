package dev.skep.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.trino.hive.thrift.metastore.FieldSchema;
import io.trino.hive.thrift.metastore.Partition;
import io.trino.hive.thrift.metastore.Table;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Nothing is lost or doubled in the tables that Hive has put in a metastore. */
@NeedsServices
class MetastoreSafetyTest extends MetastoreCase {
    private static final FieldSchema MONTH = new FieldSchema("m", "int", null);

    @Test
    void aPartitionGoesByItsValueHoweverHiveSpelledIt() throws Exception {
        hive.createTable(hiveTable("t", MONTH));
        for (String month : List.of("01", "02", "03", "04")) {
            addPartition("t", month, TEXTFILE, "db/t/m=" + month);
            write("db/t/m=" + month + "/000000_0", month + "\n");
        }

        skep.run("MSCK REPAIR TABLE t");
        skep.run("INSERT INTO t VALUES (10, 1)");
        skep.run("ALTER TABLE t ADD IF NOT EXISTS PARTITION (m = 1)");
        skep.run("INSERT OVERWRITE t PARTITION (m = 1) IF NOT EXISTS VALUES (0)");
        skep.run("INSERT OVERWRITE t VALUES (20, 2)");
        skep.run("TRUNCATE TABLE t PARTITION (m = 3)");
        skep.run("ALTER TABLE t DROP PARTITION (m = '04')");

        assertThat(rows("SELECT * FROM t ORDER BY n")).isEqualTo("[[1, 1], [10, 1], [20, 2]]");
        assertThat(hive.getPartitionNames(database, "t", (short) -1)).containsExactly("m=01", "m=02", "m=03");
        assertThat(rows("SHOW PARTITIONS t PARTITION (m = 1)")).isEqualTo("[[m=01]]");
    }

    @Test
    void anOverwriteEmptiesEverySpellingOfItsPartition() throws Exception {
        hive.createTable(hiveTable("t", MONTH));
        for (String month : List.of("01", "1")) {
            addPartition("t", month, TEXTFILE, "db/t/m=" + month);
            write("db/t/m=" + month + "/000000_0", "1\n");
        }

        skep.run("INSERT OVERWRITE t PARTITION (m = 1) VALUES (2)");

        assertThat(rows("SELECT * FROM t")).isEqualTo("[[2, 1]]");
    }

    @Test
    void undropBringsBackHivesOwnRecords() throws Exception {
        Table table = hiveTable("t", MONTH);
        table.putToParameters("theirs", "kept");
        hive.createTable(table);
        addPartition("t", "01", TEXTFILE, "db/t/m=01");
        addPartition("t", "2", ORC, "far");
        write("db/t/m=01/000000_0", "1\n");
        skep.run("INSERT OVERWRITE DIRECTORY '" + directory.resolve("made") + "' USING orc SELECT 2 AS n");
        Files.move(directory.resolve("made").resolve(skep.dataFiles("made").get(0)), directory.resolve("far/000000_0"));
        List<Partition> before = hive.getPartitions(database, "t", (short) -1);

        skep.run("DROP TABLE t");
        assertThat(hive.getAllTables(database)).isEmpty();
        assertThat(directory.resolve("db/t")).doesNotExist();
        assertThat(skep.dataFiles("far")).isEmpty();
        skep.run("UNDROP TABLE t");

        assertThat(rows("SELECT * FROM t ORDER BY n")).isEqualTo("[[1, 1], [2, 2]]");
        assertThat(hive.getTable(database, "t").getOwner()).isEqualTo("etl");
        assertThat(hive.getTable(database, "t").getParameters()).containsEntry("theirs", "kept");
        assertThat(hive.getPartitions(database, "t", (short) -1))
                .extracting(Partition::getSd)
                .isEqualTo(before.stream().map(Partition::getSd).toList());
    }

    @Test
    void aDropSparesThePartitionOfAnotherTableBelowIt() throws Exception {
        skep.run("CREATE TABLE outer_table AS SELECT 1 AS n");
        hive.createTable(hiveTable("t", MONTH));
        addPartition("t", "1", TEXTFILE, "db/outer_table/archive");
        write("db/outer_table/archive/000000_0", "7\n");

        skep.run("DROP TABLE outer_table PURGE");

        assertThat(rows("SELECT * FROM t")).isEqualTo("[[7, 1]]");
        assertThat(skep.dataFiles("db/outer_table")).hasSize(1);
    }

    @Test
    void aChangeThatAnotherEngineMakesToARecordMeanwhileIsKept() throws Exception {
        hive.createTable(hiveTable("t"));
        metastore.tell("meddle");

        skep.run("ALTER TABLE t SET TBLPROPERTIES (mine = 1)");

        assertThat(hive.getTable(database, "t").getParameters()).containsKeys("mine", "meddled");
    }

    @Test
    void namesThatItsDatabaseCannotTellApartAreRefusedFirst() throws Exception {
        skep.run("CREATE TABLE t (n INT NOT NULL) PARTITIONED BY (p STRING) STORED AS PARQUET");
        assertFails("INSERT INTO t VALUES (1, 'a'), (2, 'a ')", "INVALID_PARTITION_VALUE", "p=a ");
        assertFails(
                "CREATE TABLE u PARTITIONED BY (p) AS VALUES (1, 'a'), (2, 'a ') v (n, p)", "INVALID_PARTITION_VALUE");
        skep.run("INSERT INTO t VALUES (1, 'a')");
        assertFails("INSERT INTO t VALUES (2, 'a ')", "INVALID_PARTITION_VALUE");
        assertFails("INSERT INTO t VALUES (NULL, 'a')", "NOT_NULL_CONSTRAINT_VIOLATION");

        skep.run("INSERT INTO t VALUES (3, 'b')");
        assertThat(rows("SELECT * FROM t ORDER BY n")).isEqualTo("[[1, a], [3, b]]");
        assertThat(hive.getAllTables(database)).containsExactly("t");
    }

    @Test
    void aNameThatFailsTheWhitelistIsRefusedFirst() throws Exception {
        try (Service strict = Metastores.version2(0, "hive.metastore.partition.name.whitelist.pattern=[a-z]*");
                Warehouse other =
                        new Warehouse(directory, directory.resolve("other") + ";metastore=" + strict.address)) {
            other.run("CREATE TABLE t (n INT) PARTITIONED BY (p STRING) STORED AS PARQUET");
            other.run("INSERT INTO t VALUES (1, 'a')");

            assertThatThrownBy(() -> other.run("INSERT OVERWRITE t VALUES (2, 'a'), (3, 'B2')"))
                    .hasMessageContainingAll("METASTORE_REFUSED", "B2");

            other.run("INSERT INTO t VALUES (4, 'b')");
            assertThat(other.run("SELECT sum(n) FROM t")).containsExactly(List.of("5"));
        }
    }

    @Test
    void undropWorksOnVersion4() throws Exception {
        try (Service four = Metastores.version4();
                Warehouse other = new Warehouse(directory, directory.resolve("other") + ";metastore=" + four.address)) {
            other.run("CREATE TABLE t STORED AS PARQUET PARTITIONED BY (p) AS SELECT id, id % 2 AS p FROM range(4)");

            other.run("DROP TABLE t");
            other.run("UNDROP TABLE t");

            assertThat(other.run("SELECT count(*), sum(p) FROM t")).containsExactly(List.of("4", "2"));
        }
    }
}
