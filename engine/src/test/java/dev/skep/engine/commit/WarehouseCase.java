package dev.skep.engine.commit;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skep.engine.error.Condition;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.assertj.core.api.AbstractThrowableAssert;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A warehouse whose table {@code t} holds 1 on Monday and 2 on Tuesday, and two sessions with an engine each. */
abstract class WarehouseCase {
    static final List<String> INITIAL = List.of("1 mon", "2 tue");

    @TempDir
    Path warehouse;

    TestSession me;
    TestSession them;

    @BeforeEach
    void open() {
        me = new TestSession(warehouse, "threads=2");
        them = new TestSession(warehouse, "threads=2");
        me.run(
                "CREATE TABLE t (id INT) PARTITIONED BY (day STRING) STORED AS PARQUET",
                "INSERT INTO t VALUES (1, 'mon'), (2, 'tue')");
    }

    @AfterEach
    void close() {
        me.close();
        them.close();
    }

    List<String> table() {
        return them.rows("SELECT * FROM t");
    }

    List<Path> staging() {
        return TestSession.find(warehouse, ".hive-staging");
    }

    List<Path> dataFiles() {
        return TestSession.find(warehouse, ".parquet");
    }

    /** Writes a file as another program would, below the warehouse's directory. */
    Path write(String file, String text) {
        try {
            Files.createDirectories(warehouse.resolve(file).getParent());
            return Files.writeString(warehouse.resolve(file), text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Runs the action within my first such operation, before it takes effect. */
    void onFirst(String operation, String pathPart, FaultyFileSystem.Hook action) {
        AtomicBoolean fired = new AtomicBoolean();
        me.files.setHook(next -> {
            if (next.is(operation, pathPart) && !fired.getAndSet(true)) {
                action.on(next);
            }
        });
    }

    void failEvery(String operation, String pathPart, IOException failure) {
        me.files.setHook(next -> {
            if (next.is(operation, pathPart)) {
                throw failure;
            }
        });
    }

    /** Runs a statement in a session that dies at its first such operation. */
    void killedAt(String operation, String pathPart, String... statements) {
        AtomicBoolean dead = new AtomicBoolean();
        try (TestSession dying = new TestSession(warehouse)) {
            dying.files.setHook(next -> {
                if (next.is(operation, pathPart) || dead.get()) {
                    dead.set(true);
                    throw new IOException("killed");
                }
            });
            assertThatThrownBy(() -> dying.run(statements)).hasMessageContaining("killed");
        }
    }

    static AbstractThrowableAssert<?, ? extends Throwable> assertFails(Condition condition, ThrowingCallable call) {
        return assertThatThrownBy(call).hasMessageStartingWith("[" + condition);
    }
}
