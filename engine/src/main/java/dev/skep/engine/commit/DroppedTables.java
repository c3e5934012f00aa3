package dev.skep.engine.commit;

import static java.util.Objects.requireNonNull;

import dev.skep.engine.catalog.TableId;
import dev.skep.engine.catalog.TableName;
import dev.skep.engine.storage.HeldLock;
import dev.skep.engine.storage.Json;
import dev.skep.engine.storage.Storage;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * An index of the entries that dropped a table. No catalog record leads to their logs any more, so
 * UNDROP finds them here, and so does whoever frees their files. A note is written before its entry, and counts only if
 * that is committed.
 */
public final class DroppedTables {
    private static final long MILLIS_BETWEEN_SWEEPS = 60_000;
    private static final Pattern NAME = Pattern.compile("(\\d{1,18})-(\\p{XDigit}+)-[\\p{XDigit}-]+\\.json");

    private final Tables tables;
    private final Storage storage;
    private final Path directory;
    private volatile long nextSweep;

    record Note(String location, long version) {
        Note {
            requireNonNull(location, "location");
        }
    }

    /** A note's file, whose name holds its time and a hash of its table's name. */
    private record Listed(Path file, long timeMillis, String table) {}

    DroppedTables(Tables tables) {
        this.tables = tables;
        storage = tables.storage();
        directory = tables.warehouse().state("dropped");
    }

    /** The change that brings back the table of this name that was dropped last. */
    public Optional<TableChange.Undrop> newest(TableName name) {
        return list(name).stream()
                .flatMap(listed -> Stream.ofNullable(Json.read(storage, listed.file, Note.class)))
                .flatMap(note -> undrop(name, note).stream())
                .findFirst();
    }

    public boolean has(TableName name) {
        return !list(name).isEmpty();
    }

    /** Frees the files of the dropped tables of this name that are older than that, and returns their number. */
    public long vacuum(TableName name, Duration olderThan, CommitContext context) {
        tables.reserve().releaseIfFull();
        return expire(
                list(name), olderThan, note -> tables.lockAndSettle(note.location, name.toString(), "VACUUM", context));
    }

    void note(TableName name, String location, long version) {
        storage.makeDirectories(directory);
        String file = System.currentTimeMillis() + "-" + Hashes.of(name.toString()) + "-" + UUID.randomUUID() + ".json";
        storage.replaceWhole(Map.of(Storage.child(directory, file), Json.toBytes(new Note(location, version))));
    }

    /** Frees what has outlived {@code retain}, where no lock is in the way. Unless {@code now}, only now and then. */
    void sweep(boolean now) {
        if (now || System.currentTimeMillis() >= nextSweep) {
            nextSweep = System.currentTimeMillis() + MILLIS_BETWEEN_SWEEPS;
            for (Listed listed : list(null)) {
                tables.quietly(() -> expire(List.of(listed), tables.retain(), this::tryLock));
            }
        }
    }

    private @Nullable HeldLock tryLock(Note note) {
        TableLog log = tables.log(note.location);
        return tables.trySettle(log) ? storage.tryLock(log.state("lock"), Tables.holder("VACUUM")) : null;
    }

    private long expire(List<Listed> notes, Duration retain, Function<Note, @Nullable HeldLock> locker) {
        long freed = 0;
        for (Listed listed : notes) {
            Note note = isOlder(listed.timeMillis, retain) ? Json.read(storage, listed.file, Note.class) : null;
            if (note == null) {
                continue;
            }
            TableLog log = tables.log(note.location);
            try (HeldLock lock = locker.apply(note)) {
                if (lock != null
                        && log.isSettled(log.newest())
                        && isOlder(log.settledMillis(note.version).orElse(0), retain)) {
                    freed += new Retention(storage, log).expireThrough(note.version);
                    storage.delete(listed.file);
                }
            }
        }
        return freed;
    }

    private static boolean isOlder(long timeMillis, Duration age) {
        return age.isZero() || System.currentTimeMillis() - timeMillis >= age.toMillis();
    }

    private Optional<TableChange.Undrop> undrop(TableName name, Note note) {
        TableLog log = tables.log(note.location);
        LogEntry entry = log.read(note.version);
        if (entry == null
                || !log.status(note.version, entry).isCommitted()
                || !Objects.equals(entry.inMetastore(), tables.catalog().isShared())) {
            return Optional.empty();
        }
        return entry.tables().stream()
                .filter(change -> change.table().name().equals(name) && change.isUndroppable())
                .filter(change -> isLastWord(log, note.version, change.table()))
                .map(change ->
                        new TableChange.Undrop(requireNonNull(change.dropped()).definition(), note.version))
                .findFirst();
    }

    /** Whether no later entry has brought the table back. */
    static boolean isLastWord(TableLog log, long version, TableId table) {
        return log.committedAfter(version)
                .filter(later ->
                        later.stream().allMatch(entry -> entry.changeTo(table).isEmpty()))
                .isPresent();
    }

    /** Newest first. With no name, those of all tables. */
    private List<Listed> list(@Nullable TableName name) {
        String wanted = name == null ? null : Hashes.of(name.toString());
        return storage.names(directory).stream()
                .map(NAME::matcher)
                .filter(Matcher::matches)
                .map(parts -> new Listed(
                        Storage.child(directory, parts.group()), Long.parseLong(parts.group(1)), parts.group(2)))
                .filter(listed -> wanted == null || listed.table.equals(wanted))
                .sorted(Comparator.comparingLong(Listed::timeMillis).reversed())
                .toList();
    }
}
