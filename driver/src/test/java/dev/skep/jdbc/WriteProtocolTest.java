package dev.skep.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.SQLException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The calls that a connector gets. One thread makes their order certain. */
class WriteProtocolTest extends JdbcCase {
    private static final String TWO_TASKS = " SELECT id, 'a' FROM range(0, 2, 1, 2)";

    @BeforeEach
    void createRecordingTable() throws SQLException {
        connection.close();
        open("warehouse;threads=1");
        update("CREATE TABLE r (n INT, p STRING) USING recording PARTITIONED BY (p)");
        RecordingConnector.CALLS.clear();
    }

    @Test
    void theWriteHearsOfEachTaskAndThenCommitsWithAll() throws SQLException {
        update("INSERT INTO r" + TWO_TASKS);

        assertThat(RecordingConnector.CALLS)
                .containsExactly(
                        "APPEND {}",
                        "write 0.0",
                        "commit 0.0",
                        "heard 0.0",
                        "write 1.0",
                        "commit 1.0",
                        "heard 1.0",
                        "commit [0.0, 1.0]");
    }

    @Test
    void anEmptyInputRunsOneTask() throws SQLException {
        update("INSERT OVERWRITE r PARTITION (p = 'a') SELECT 1 WHERE false");

        assertThat(RecordingConnector.CALLS)
                .containsExactly("OVERWRITE {p=a}", "commit 0.0", "heard 0.0", "commit [0.0]");
    }

    @Test
    void anotherAttemptMayCommitOnceTheFirstHasFailedTo() throws SQLException {
        assertThat(update("INSERT INTO r WITH (fail = 'commit 1.0', io = 'yes')" + TWO_TASKS))
                .isEqualTo(2);

        assertThat(RecordingConnector.CALLS)
                .endsWith("commit 1.0", "abort 1.0", "write 1.1", "commit 1.1", "heard 1.1", "commit [0.0, 1.1]");
    }

    @Test
    void anErrorInTheDataAbortsWithTheCommittedMessages() {
        assertThatThrownBy(() -> update("INSERT INTO r WITH (fail = 'write 1.0')" + TWO_TASKS))
                .hasMessage("[FAILED] write 1.0");

        assertThat(RecordingConnector.CALLS).endsWith("heard 0.0", "write 1.0", "abort 1.0", "abort [0.0]");
    }

    @Test
    void aCommitThatFailsIsFollowedByAbort() {
        assertThatThrownBy(() -> update("INSERT INTO r WITH (fail = 'commit [0.0, 1.0]')" + TWO_TASKS))
                .hasMessageStartingWith("[FAILED]");

        assertThat(RecordingConnector.CALLS).endsWith("commit [0.0, 1.0]", "abort [0.0, 1.0]");
    }

    @Test
    void explainAndATransactionWithOtherTablesStartNoWrite() throws SQLException {
        assertThat(column("EXPLAIN INSERT INTO r" + TWO_TASKS).get(0)).contains("AppendData default.r using recording");
        connection.setAutoCommit(false);
        update("INSERT INTO t VALUES (1, 'a')");

        assertThatThrownBy(() -> update("INSERT INTO r" + TWO_TASKS)).hasMessageContaining("commits by itself");
        assertThat(RecordingConnector.CALLS).isEmpty();
    }
}
