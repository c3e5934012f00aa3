package dev.skep.engine.commit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skep.engine.error.Condition;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;

/** What would be refused after the commit point is refused before it, and what is stuck all the same has a way back. */
class StuckCommitTest extends WarehouseCase {
    @Test
    void aStickyDirectoryOfAnotherUsersFilesIsRefusedFirst() throws IOException {
        Files.setAttribute(warehouse.resolve("t/day=mon"), "unix:mode", 01777);
        FaultyFileSystem asAnotherUser = new FaultyFileSystem() {
            @Override
            public boolean actsAsOwner(org.apache.hadoop.fs.Path path) {
                return false;
            }
        };
        try (TestSession guest = new TestSession(warehouse, asAnotherUser)) {
            assertFails(Condition.INSUFFICIENT_PRIVILEGE, () -> guest.run("INSERT OVERWRITE t VALUES (3, 'mon')"))
                    .hasMessageContaining("sticky");
            guest.run("INSERT INTO t VALUES (3, 'mon')");
        }
        me.run("DELETE FROM t WHERE id = 1");

        assertThat(table()).containsExactly("2 tue", "3 mon");
    }

    @Test
    void restoreTakesBackACommitThatCannotBeApplied() {
        failEvery("rename", "day=wed", new IOException("Operation not permitted"));
        String wayBack = "RESTORE TABLE default.t TO VERSION AS OF 2";
        assertFails(
                        Condition.COMMIT_INCOMPLETE,
                        () -> me.run("INSERT OVERWRITE t VALUES (10, 'mon'), (11, 'tue'), (12, 'wed'), (13, 'x')"))
                .hasMessageContaining(wayBack);
        assertThatThrownBy(() -> me.run("INSERT INTO t VALUES (4, 'mon')")).hasMessageContaining(wayBack);

        me.run(wayBack, "INSERT INTO t VALUES (4, 'mon')");

        assertThat(table()).containsExactly("1 mon", "2 tue", "4 mon");
        assertThat(dataFiles()).hasSize(3);
        assertThat(staging()).isEmpty();
        assertFails(Condition.VERSION_NOT_FOUND, () -> me.run("RESTORE t TO VERSION AS OF 3"));
    }

    @Test
    void purgeGivesUpATableWhoseCreationCannotBeApplied() {
        failEvery("rename", "day=tue", new IOException("Operation not permitted"));
        assertFails(Condition.COMMIT_INCOMPLETE, () -> me.run("CREATE TABLE u PARTITIONED BY (day) AS FROM t"))
                .hasMessageContaining("DROP TABLE default.u PURGE");

        me.run("DROP TABLE u PURGE", "CREATE TABLE u AS SELECT 1");

        assertThat(them.rows("FROM u")).containsExactly("1");
        assertThat(dataFiles()).hasSize(3);
    }

    @Test
    void aPartitionThatIsLinkedToAnotherDiskIsWrittenByCopying() {
        me.files.setHook(next -> {
            if (next.name().equals("rename")
                    && next.path().toString().contains("day=mon")
                            != next.target().toString().contains("day=mon")) {
                throw new java.nio.file.AtomicMoveNotSupportedException(null, null, "Invalid cross-device link");
            }
        });

        me.run("INSERT OVERWRITE t VALUES (3, 'mon')");
        assertThat(table()).containsExactly("2 tue", "3 mon");
        me.run("RESTORE t TO VERSION AS OF 2");
        assertThat(table()).isEqualTo(INITIAL);
    }
}
