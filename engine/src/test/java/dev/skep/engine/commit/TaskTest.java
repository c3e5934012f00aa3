package dev.skep.engine.commit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.engine.error.Cancellation;
import dev.skep.engine.error.Condition;
import dev.skep.engine.error.Warnings;
import dev.skep.engine.session.RunControl;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Retries, and the ways to stop a write. */
class TaskTest extends WarehouseCase {
    private static final String ENDLESS = "INSERT INTO t PARTITION (day = 'wed') SELECT 1 FROM range(1000000000000)";

    /** Also Spark's reports of attempts that collide on a file name, and of a task commit that fails midway. */
    @ParameterizedTest
    @CsvSource({"write, 1.staged", "sync, 0.staged", "rename, task_"})
    void aTaskThatMeetsAnIoErrorIsTriedAgainAndPublishedOnce(String operation, String path) {
        onFirst(operation, path, next -> {
            throw new IOException("flaky");
        });

        assertThat(me.run("INSERT INTO t VALUES (8, 'mon'), (9, 'wed')")).isEqualTo(2);
        assertThat(table()).containsExactly("1 mon", "2 tue", "8 mon", "9 wed");
        assertThat(dataFiles()).hasSize(4);
        assertThat(staging()).isEmpty();
    }

    /** A later sync of the same file may report success for bytes that are lost. */
    @Test
    void aLargeFileIsSyncedAsItGrowsAndWrittenAgainIfThatFails() {
        List<String> synced = new CopyOnWriteArrayList<>();
        me.files.setHook(next -> {
            if (next.is("sync", ".staged")) {
                synced.add(next.path().getParent().getName());
                if (synced.size() == 1) {
                    throw new IOException("flaky");
                }
            }
        });
        me.run("CREATE TABLE big USING parquet OPTIONS (compression 'none', 'parquet.block.size' '1000000')"
                + " AS SELECT lpad(id, 1000, 'x') AS s FROM range(0, 25000, 1, 1)");
        assertThat(synced).containsExactly("attempt_00000_0", "attempt_00000_1", "task_00000_1");
        assertThat(me.rows("SELECT count(DISTINCT s) FROM big")).containsExactly("25000");
    }

    @Test
    void aTaskThatFailsToReadItsInputIsTriedAgain() {
        AtomicInteger opened = new AtomicInteger();
        me.files.setHook(next -> {
            if (next.is("open", "day=tue") && opened.incrementAndGet() == 1) {
                throw new IOException("flaky");
            }
        });

        assertThat(me.run("INSERT INTO t SELECT id + 10, day FROM t")).isEqualTo(2);
        assertThat(opened).hasValue(2);
        assertThat(table()).containsExactly("1 mon", "11 mon", "12 tue", "2 tue");
    }

    @Test
    void attemptsAreBoundedAndAnErrorInTheDataGetsOne() {
        Set<String> attempts = ConcurrentHashMap.newKeySet();
        me.files.setHook(next -> {
            if (next.is("create", ".staged")) {
                attempts.add(next.path().getParent().toString());
                if (next.path().toString().contains("/broken/")) {
                    throw new IOException("broken");
                }
            }
        });
        me.run("CREATE TABLE broken (id INT)");

        assertFails(Condition.IO_ERROR, () -> me.run("INSERT INTO broken VALUES (1)"));
        assertThat(attempts).hasSize(3);

        attempts.clear();
        assertFails(
                Condition.DIVIDE_BY_ZERO,
                () -> me.run(
                        "INSERT INTO t PARTITION (day = 'wed') SELECT 1 DIV (9000 - id) FROM range(0, 9999, 1, 1)"));
        assertThat(attempts).hasSize(1);
    }

    @Test
    void cancelStopsAllTasks() {
        RunControl control = RunControl.unattended();
        onFirst("create", ".staged", next -> control.cancellation().cancel());

        assertFails(Condition.OPERATION_CANCELED, () -> me.start(ENDLESS, control));
        assertCleanAndUsable();
    }

    @Test
    void aTimeoutStopsAllTasks() {
        assertFails(
                Condition.QUERY_TIMEOUT,
                () -> me.start(ENDLESS, new RunControl(new Cancellation(Duration.ofMillis(200)), new Warnings())));
        assertCleanAndUsable();
    }

    @Test
    void anInterruptStopsAllTasksAndStaysSet() {
        Thread caller = Thread.currentThread();
        onFirst("create", ".staged", next -> caller.interrupt());

        assertFails(Condition.OPERATION_CANCELED, () -> me.run(ENDLESS));
        assertThat(Thread.interrupted()).isTrue();
        assertCleanAndUsable();
    }

    @Test
    void nothingStopsACommitPastItsCommitPoint() {
        RunControl control = RunControl.unattended();
        onFirst("rename", "day=wed", next -> {
            control.cancellation().cancel();
            Thread.currentThread().interrupt();
        });

        assertThat(me.start("INSERT INTO t VALUES (9, 'wed')", control).updateCount())
                .isEqualTo(1);
        assertThat(Thread.interrupted()).isTrue();
        assertThat(staging()).isEmpty();
        assertThat(table()).contains("9 wed");
    }

    /** No straggler is left to bring staging back: every task has ended by the time that the statement fails. */
    private void assertCleanAndUsable() {
        assertThat(staging()).isEmpty();
        assertThat(me.run("INSERT INTO t VALUES (3, 'thu')")).isEqualTo(1);
        assertThat(table()).containsExactly("1 mon", "2 tue", "3 thu");
        assertThat(staging()).isEmpty();
    }
}
