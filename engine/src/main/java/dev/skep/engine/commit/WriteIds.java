package dev.skep.engine.commit;

import dev.skep.engine.catalog.TableId;
import dev.skep.engine.error.Condition;
import dev.skep.engine.storage.Json;
import dev.skep.engine.storage.Storage;
import java.time.Duration;
import java.util.Map;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/** The write ids committed at one location, a small file each, which outlive the log's entries. */
final class WriteIds {
    private static final Duration KEPT = Duration.ofDays(7);
    private static final Duration BETWEEN_SWEEPS = Duration.ofHours(1);

    private final Storage storage;
    private final Path directory;

    WriteIds(Storage storage, TableLog log) {
        this.storage = storage;
        directory = log.state("write-ids");
    }

    /** Throws if the id was committed with other statements. */
    boolean wasCommitted(TableId table, WriteId id) {
        Path file = file(table, id);
        WriteId recorded = isOlder(file, KEPT) ? null : Json.read(storage, file, WriteId.class);
        if (recorded != null && !recorded.equals(id)) {
            throw Condition.WRITE_ID_REUSED.error("The write id '" + id.id() + "' was committed to " + table.name()
                    + " with other SQL or other parameters. Nothing was written; choose a new id.");
        }
        return recorded != null;
    }

    void record(TableId table, WriteId id) {
        storage.makeDirectories(directory);
        storage.replaceWhole(Map.of(file(table, id), Json.toBytes(id)));
        Path lastSweep = Storage.child(directory, "swept");
        if (isOlder(lastSweep, BETWEEN_SWEEPS)) {
            storage.names(directory).stream()
                    .map(name -> Storage.child(directory, name))
                    .filter(file -> isOlder(file, KEPT))
                    .forEach(storage::delete);
            storage.touch(lastSweep);
        }
    }

    private boolean isOlder(Path file, Duration age) {
        FileStatus status = storage.status(file);
        return status == null || System.currentTimeMillis() - status.getModificationTime() > age.toMillis();
    }

    private Path file(TableId table, WriteId id) {
        return Storage.child(directory, Hashes.of(table.uuid() + id.id()) + ".json");
    }
}
