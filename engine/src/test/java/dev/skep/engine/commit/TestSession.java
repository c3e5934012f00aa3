package dev.skep.engine.commit;

import dev.skep.engine.error.Warnings;
import dev.skep.engine.session.Engine;
import dev.skep.engine.session.Result;
import dev.skep.engine.session.RunControl;
import dev.skep.engine.session.Session;
import dev.skep.engine.vector.Batch;
import dev.skep.engine.vector.BatchStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A session on a file system that can be made to fail, and a look at its warehouse from outside. */
final class TestSession implements AutoCloseable {
    final FaultyFileSystem files;
    final Session session;
    private RunControl lastRun = RunControl.unattended();

    TestSession(Path warehouse, String... settings) {
        this(warehouse, new FaultyFileSystem(), settings);
    }

    TestSession(Path warehouse, FaultyFileSystem files, String... settings) {
        this.files = files;
        Map<String, String> keys = new HashMap<>();
        Arrays.stream(settings).map(setting -> setting.split("=", 2)).forEach(pair -> keys.put(pair[0], pair[1]));
        session = Engine.connect(warehouse.toString(), keys, files);
    }

    /** Runs statements, among which BEGIN and COMMIT stand for JDBC's calls. Returns the last one's count. */
    long run(String... statements) {
        long count = 0;
        for (String sql : statements) {
            switch (sql) {
                case "BEGIN" -> session.setAutoCommit(false);
                case "COMMIT" -> session.setAutoCommit(true);
                default -> count = start(sql, RunControl.unattended()).updateCount();
            }
        }
        return count;
    }

    Result start(String sql, RunControl control) {
        lastRun = control;
        return session.execute(session.prepare(sql), List.of(), control);
    }

    /** Each row's values joined by spaces, sorted. */
    List<String> rows(String sql) {
        return drain(start(sql, RunControl.unattended()).rows());
    }

    List<String> warnings() {
        return lastRun.warnings().list().stream().map(Warnings.Warning::message).toList();
    }

    static List<String> drain(BatchStream batches) {
        List<String> rows = new ArrayList<>();
        try (batches) {
            for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
                for (int row = 0; row < batch.size(); row++) {
                    rows.add(batch.row(row).stream().map(String::valueOf).collect(Collectors.joining(" ")));
                }
            }
        }
        rows.sort(null);
        return rows;
    }

    /** The paths below a directory, hidden ones too, that contain this text. */
    static List<Path> find(Path directory, String part) {
        try (Stream<Path> all = Files.walk(directory)) {
            return all.filter(path -> directory.relativize(path).toString().contains(part))
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        session.close();
    }
}
