package dev.skep.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FileLayoutTest extends JdbcCase {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "SELECT id, id % 2 FROM range(0, 600, 1, 5) | 2",
                "SELECT /*+ REPARTITION(3) */ id, id % 2 FROM range(600) | 6",
                "SELECT /*+ COALESCE(2) */ id, id % 2 FROM range(0, 600, 1, 5) | 4",
                "SELECT id, id % 2 AS p FROM range(0, 600, 1, 5) DISTRIBUTE BY p | 2",
                "WITH (maxRecordsPerFile = 100) SELECT id, id % 2 FROM range(600) | 6"
            })
    void theStatementShapesItsFiles(String query, int files) throws Exception {
        assertThat(update("INSERT INTO t " + query)).isEqualTo(600);

        assertThat(paths(".parquet")).hasSize(files);
        assertThat(column("SELECT sum(n) FROM t GROUP BY p ORDER BY p")).containsExactly("89700", "90000");
    }

    @Test
    void sortByOrdersTheRowsOfEachFile() throws SQLException {
        update("INSERT INTO t SELECT id, id % 2 AS p FROM range(0, 6, 1, 3) DISTRIBUTE BY p SORT BY id DESC");

        assertThat(column("SELECT n FROM t")).containsExactly("4", "2", "0", "5", "3", "1");
    }

    @Test
    void filesRollAtTheTargetSize() throws Exception {
        update("SET skep.targetFileSize=200k");

        update("INSERT INTO t SELECT int(rand(1) * 2e9), 'a' FROM range(500000)");

        assertThat(paths(".parquet"))
                .hasSizeBetween(7, 14)
                .allMatch(file -> file.toFile().length() < 300_000);
        assertThat(column("SELECT count(n) FROM t")).containsExactly("500000");
    }

    @ParameterizedTest
    @CsvSource({"snappy, c000.snappy.parquet", "zstd, c000.zstd.parquet", "gzip, c000.gz.parquet", "none, c000.parquet"
    })
    void aWriteChoosesItsCodec(String codec, String ending) throws Exception {
        update("INSERT INTO t WITH (compression = '" + codec + "') VALUES (7, 'a')");

        assertThat(paths(ending)).hasSize(1);
        assertThat(column("SELECT n FROM t")).containsExactly("7");
    }

    @Test
    void stringsThatComeRoundInTurnGetADictionary() throws Exception {
        update(
                "CREATE TABLE codes OPTIONS (compression 'none') AS SELECT concat('customer-', id % 5000) AS code FROM range(0, 100000, 1, 1)");

        assertThat(Files.size(paths(".parquet").get(0))).isLessThan(3 * 100_000);
    }
}
