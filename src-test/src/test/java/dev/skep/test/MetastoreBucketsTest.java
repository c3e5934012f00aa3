package dev.skep.test;

import static org.assertj.core.api.Assertions.assertThat;

import io.trino.hive.thrift.metastore.Table;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Hive's ALTER TABLE ... CLUSTERED BY leaves the partitions that exist with their old buckets. */
@NeedsServices
class MetastoreBucketsTest extends MetastoreCase {
    @Test
    void aPartitionWithItsOwnBucketCountTakesOnlyAnOverwrite() throws Exception {
        skep.run("CREATE TABLE t (id INT) PARTITIONED BY (p INT) CLUSTERED BY (id) INTO 2 BUCKETS STORED AS ORC");
        skep.run("INSERT INTO t SELECT id, 1 FROM range(8)");
        Table table = hive.getTable(database, "t");
        table.getSd().setNumBuckets(4);
        hive.alterTable(database, "t", table);

        assertFails("INSERT INTO t VALUES (3, 1)", "p=1", "other buckets", "INSERT OVERWRITE");
        assertFails("DELETE FROM t WHERE id = 2", "other buckets");
        skep.run("INSERT INTO t VALUES (3, 2)");
        assertThat(rows("SELECT count(*) FROM t")).isEqualTo("[[9]]");

        skep.run("INSERT OVERWRITE t PARTITION (p = 1) SELECT id FROM t WHERE p = 1");
        assertThat(hive.getPartition(database, "t", List.of("1")).getSd().getNumBuckets())
                .isEqualTo(4);
        skep.run("INSERT INTO t VALUES (3, 1)");
        assertThat(rows("SELECT count(*) FROM t WHERE input_file_name() LIKE concat('%/0000', id % 4, '_0_%')"))
                .isEqualTo("[[10]]");
    }
}
