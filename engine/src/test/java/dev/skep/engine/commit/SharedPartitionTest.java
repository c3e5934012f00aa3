package dev.skep.engine.commit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.engine.error.Condition;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A partition that several tasks write is one file while it is smaller than the target size. */
class SharedPartitionTest extends WarehouseCase {
    private static final String FOUR_TASKS = " SELECT id, string(id % 7), array(id) FROM range(0, 20000, 1, 4)";

    @BeforeEach
    void create() {
        me.run("CREATE TABLE s (id BIGINT, name STRING, ids ARRAY<BIGINT>) USING parquet PARTITIONED BY (p INT)");
    }

    @Test
    void aStaticPartitionIsOneFileWithItsRowsInOrder() {
        me.run("INSERT OVERWRITE s PARTITION (p = 1)" + FOUR_TASKS);
        assertThat(files()).hasSize(1);
        assertThat(
                        them.rows(
                                "SELECT count(*), collect_list(id) = sequence(0L, 19999L) FROM s WHERE name = string(id % 7) AND ids[0] = id"))
                .containsExactly("20000 true");
        assertThat(them.rows("SELECT name FROM s WHERE id = 15001")).containsExactly("0");
        assertThat(staging()).isEmpty();
    }

    @Test
    void aPartitionWithMostRowsIsSharedAndStillOneFile() {
        Set<String> tasks = ConcurrentHashMap.newKeySet();
        me.files.setHook(next -> {
            if (next.is("open", ".staged")) {
                tasks.add(next.path().getParent().getName());
            }
        });
        me.run("INSERT INTO s SELECT id, lpad(id, 100, 'x'), NULL, if(id % 10 = 0, 1, 0) FROM range(0, 200000, 1, 2)");
        assertThat(tasks).hasSize(2);
        assertThat(files()).hasSize(2);
        assertThat(them.rows("SELECT p, count(DISTINCT name) FROM s GROUP BY p"))
                .containsExactly("0 180000", "1 20000");
    }

    @ParameterizedTest
    @CsvSource({
        "targetFileSize = '100k', '', 4",
        "maxRecordsPerFile = 6000, '', 4",
        "compression = 'zstd', /*+ COALESCE(2) */, 2"
    })
    void filesThatTheUserSizedStayApart(String option, String hint, int expected) {
        me.run("INSERT INTO s WITH (" + option + ") PARTITION (p = 1)"
                + FOUR_TASKS.replace("SELECT", "SELECT " + hint));
        assertThat(files().size()).isGreaterThanOrEqualTo(expected);
        assertThat(them.rows("SELECT count(DISTINCT id) FROM s")).containsExactly("20000");
    }

    @ParameterizedTest
    @CsvSource({"create, joined", "write, joined", "sync, joined", "open, .staged"})
    void aJoinThatFailsChangesNothing(String operation, String path) {
        me.run("INSERT INTO s VALUES (1, 'a', NULL, 1)");
        failEvery(operation, path, new IOException("No space left on device"));
        assertFails(Condition.IO_ERROR, () -> me.run("INSERT OVERWRITE s PARTITION (p = 1)" + FOUR_TASKS));
        assertThat(them.rows("SELECT name FROM s")).containsExactly("a");
        assertThat(staging()).isEmpty();
    }

    private List<Path> files() {
        return TestSession.find(warehouse.resolve("s"), ".parquet");
    }
}
