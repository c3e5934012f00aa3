package dev.skep.engine.commit;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Where replaced files wait, and who can read them there. */
class RetiredFilesTest extends WarehouseCase {
    @Test
    void catalogsThatTakeTurnsAtOneDirectoryEachReplaceItsRows() {
        for (int job = 1; job <= 3; job++) {
            assertThat(inNewCatalog(job, "retain=1h", "INSERT OVERWRITE e VALUES (" + job + ")"))
                    .containsExactly(String.valueOf(job));
        }
        assertThat(inNewCatalog(4, "retain=0s", "DELETE FROM e")).isEmpty();
        assertThat(TestSession.find(warehouse, ".retired"))
                .as("kept as their writers asked")
                .hasSize(3);
    }

    @Test
    void aLaterCatalogFreesWhatEarlierOnesLeft() throws InterruptedException {
        for (int job = 1; job <= 4; job++) {
            inNewCatalog(job, "retain=0s", "INSERT OVERWRITE e VALUES (" + job + ")");
            Thread.sleep(2);
        }

        assertThat(TestSession.find(warehouse, ".retired")).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "INSERT OVERWRITE t VALUES (3, 'mon')",
                "DELETE FROM t",
                "DROP TABLE t",
                "ALTER TABLE t DROP PARTITION (day = 'mon')"
            })
    void theyAreNoMoreReadableThanTheyWere(String statement) throws IOException {
        setMode("t/day=mon", "rwx------");

        me.run(statement);

        assertThat(TestSession.find(warehouse, ".retired"))
                .isNotEmpty()
                .allSatisfy(file -> assertThat(mode(file.getParent())).isEqualTo("rwx------"));
    }

    @Test
    void aGroupThatCouldReadThemStillCan() throws IOException {
        setMode("t", "rwxr-x---");

        me.run("DROP TABLE t");

        assertThat(mode(TestSession.find(warehouse, ".retired").get(0).getParent()))
                .isEqualTo("rwxr-x---");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "DROP TABLE t; UNDROP TABLE t > t/day=mon",
                "ALTER TABLE t DROP PARTITION (day = 'mon'); RESTORE t TO VERSION AS OF 2 > t/day=mon",
                "ALTER TABLE t RENAME TO u > u/day=mon",
                "ALTER TABLE t PARTITION (day = 'mon') RENAME TO PARTITION (day = 'wed') > t/day=wed"
            })
    void aDirectoryThatMovesOrComesBackKeepsItsMode(String statementsAndPlace) throws IOException {
        setMode("t", "rwxr-x---");
        setMode("t/day=mon", "rwx------");
        String[] parts = statementsAndPlace.split(" > ", -1);

        me.run(parts[0].split(";"));

        assertThat(mode(warehouse.resolve(parts[1]))).isEqualTo("rwx------");
        assertThat(mode(warehouse.resolve(parts[1]).getParent())).isEqualTo("rwxr-x---");
    }

    private List<String> inNewCatalog(int job, String setting, String statement) {
        try (TestSession session = new TestSession(warehouse.resolve("job" + job), setting)) {
            session.run("CREATE TABLE e (run INT) LOCATION '" + warehouse.resolve("data") + "'", statement);
            return session.rows("FROM e");
        }
    }

    private void setMode(String directory, String mode) throws IOException {
        Files.setPosixFilePermissions(warehouse.resolve(directory), PosixFilePermissions.fromString(mode));
    }

    private static String mode(Path directory) throws IOException {
        return PosixFilePermissions.toString(Files.getPosixFilePermissions(directory));
    }
}
