package dev.skep.engine.commit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What makes room works when there is none. */
class FullDiskTest {
    @TempDir
    private Path warehouse;

    /** A disk on which every file and directory takes whole blocks. */
    private final class SmallDisk extends FaultyFileSystem {
        private static final long BLOCK = 4096;

        private volatile long capacity = 4 << 20;

        SmallDisk() {
            setHook(next -> {
                boolean grows = next.is("write", "") || (next.is("mkdir", "") && statusOrNull(next.path()) == null);
                if (grows && usableSpace(next.path()) < BLOCK) {
                    throw new IOException("No space left on device");
                }
            });
        }

        void fill() {
            capacity = used(warehouse.toFile());
        }

        @Override
        public long usableSpace(org.apache.hadoop.fs.Path path) {
            return Math.max(0, capacity - used(warehouse.toFile()));
        }

        private long used(File file) {
            File[] children = file.listFiles();
            return children == null
                    ? (file.length() + BLOCK - 1) / BLOCK * BLOCK
                    : BLOCK + Arrays.stream(children).mapToLong(this::used).sum();
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "DROP TABLE t PURGE",
                "DROP TABLE t; VACUUM t RETAIN 0 HOURS",
                "TRUNCATE TABLE t; VACUUM t RETAIN 0 HOURS",
                "ALTER TABLE t DROP PARTITION (p = 0), PARTITION (p = 1) PURGE"
            })
    void freesItsFiles(String statements) {
        SmallDisk disk = new SmallDisk();
        try (TestSession session = new TestSession(warehouse, disk, "threads=1")) {
            session.run(
                    "CREATE TABLE other (n INT)",
                    "CREATE TABLE t PARTITIONED BY (p) AS SELECT xxhash64(id) AS h, id % 2 AS p FROM range(50000)");
            disk.fill();
            assertThatThrownBy(() -> session.run("INSERT INTO other VALUES (1)"))
                    .hasMessageContaining("No space");

            session.run(statements.split(";"));

            assertThat(TestSession.find(warehouse, "part-")).isEmpty();
            assertThat(TestSession.find(warehouse, ".skep-retired")).isEmpty();
            assertThat(session.run("INSERT INTO other VALUES (1)")).isOne();
        }
    }

    @Test
    void withNoRoomForADirectoryFilesAreHiddenWhereTheyLie() throws IOException {
        FaultyFileSystem disk = new FaultyFileSystem() {
            @Override
            public long usableSpace(org.apache.hadoop.fs.Path path) {
                return 0;
            }
        };
        try (TestSession session = new TestSession(warehouse, disk)) {
            session.run("CREATE TABLE t PARTITIONED BY (p) AS SELECT id, id AS p FROM range(2)");
            disk.setHook(next -> {
                if (next.is("mkdir", ".skep-retired")) {
                    throw new IOException("No space left on device");
                }
            });

            session.run("TRUNCATE TABLE t", "RESTORE t TO VERSION AS OF 1", "DROP TABLE t", "UNDROP TABLE t");
            assertThat(session.rows("FROM t")).containsExactly("0 0", "1 1");
            session.run("DROP TABLE t", "VACUUM t RETAIN 0 HOURS");
        }
        assertThat(warehouse.resolve("t")).doesNotExist();
    }
}
