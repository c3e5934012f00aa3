package dev.skep.engine.commit;

import dev.skep.engine.storage.Storage;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/** Frees a location's retired files and old entries. The caller holds the lock and has settled the log. */
final class Retention {
    /** Enough to outpace the commits, and few enough that none of them waits for long. */
    private static final int MOST_PER_COMMIT = 32;

    private final Storage storage;
    private final TableLog log;

    Retention(Storage storage, TableLog log) {
        this.storage = storage;
        this.log = log;
    }

    /** After the commit of an entry. A catalog that lives for one job never gets far in its log, so the first ones all look. */
    void expireSome(Duration retain, long version, LogEntry entry) {
        expire(retain, log.oldest() + MOST_PER_COMMIT, version - 1);
        if (!entry.retired().isEmpty() && (version <= MOST_PER_COMMIT || version % MOST_PER_COMMIT == 0)) {
            freeOrphans(
                    retain,
                    entry.retired().stream()
                            .map(move -> FileMove.directoryOf(move.to()))
                            .collect(Collectors.toSet()));
        }
    }

    /** Returns the number of retired files freed. */
    long expireAll(Duration retain) {
        return expire(retain, Long.MAX_VALUE, log.newest());
    }

    /** Frees the entries up to this one, whatever their age. */
    long expireThrough(long version) {
        return expire(Duration.ZERO, version, log.newest());
    }

    /** Frees what other catalogs retired here and wanted kept no longer, since they may never be used again. */
    long freeOrphans(Duration retain, Set<String> spared) {
        Path parent = log.file(Retirement.RETIRED);
        long now = System.currentTimeMillis();
        long freed = 0;
        for (String name : storage.isDirectory(log.location()) ? storage.names(parent) : List.<String>of()) {
            Path directory = Storage.child(parent, name);
            if (Retirement.keptUntil(name).orElse(Long.MAX_VALUE) < now
                    && !spared.contains(Retirement.RETIRED + "/" + name)) {
                FileStatus status = storage.status(directory);
                if (status != null && now - status.getModificationTime() >= retain.toMillis()) {
                    freed += storage.names(directory).size();
                    storage.transfers().discard(directory);
                    storage.delete(parent);
                }
            }
        }
        return freed;
    }

    /** The retired files that lie within the location. */
    List<DataFile> retiredHere() {
        return log.retained().stream()
                .filter(entry -> !entry.onlyDrops())
                .flatMap(entry -> entry.retired().stream())
                .filter(move -> Retirement.isRetired(move.to()) && !TableLog.isOutside(move.to()))
                .filter(move -> storage.exists(log.file(move.to())))
                .map(move -> new DataFile(move.to(), move.bytes(), null))
                .toList();
    }

    /** The directories that the retained entries have retired files to, within the location, each after those in it. */
    Set<String> directoriesHere() {
        Set<String> directories = new TreeSet<>(Comparator.reverseOrder());
        log.retained().stream()
                .flatMap(entry -> entry.retired().stream())
                .filter(move -> Retirement.isInDirectory(move.to()))
                .forEach(move -> directories.addAll(FileMove.upFrom(FileMove.directoryOf(move.to()), "")));
        return directories;
    }

    /** Frees an entry's retired files, through the trash unless it {@code purges}. Returns their number. */
    long free(LogEntry entry, boolean purges) {
        Map<String, List<FileMove>> byPlace = entry.retired().stream()
                .filter(move -> Retirement.isRetired(move.to()))
                .collect(Collectors.groupingBy(
                        move -> Retirement.isInDirectory(move.to()) ? FileMove.directoryOf(move.to()) : move.to()));
        long freed = 0;
        for (Map.Entry<String, List<FileMove>> place : byPlace.entrySet()) {
            Path path = log.file(place.getKey());
            FileStatus status = storage.status(path);
            if (status == null) {
                continue;
            }
            long files = status.isFile() ? 1 : storage.names(path).size();
            freed += files;
            if (purges || files == 0) {
                storage.deleteTree(path);
            } else {
                if (status.isDirectory() && storage.transfers().hasTrash(path)) {
                    restoreNames(path, place.getValue());
                }
                storage.transfers().discard(path);
            }
            if (status.isDirectory()) {
                storage.delete(path.getParent());
            }
        }
        return freed;
    }

    /** Deletes the files that the retained entries have retired from these directories. */
    void purgeFrom(Set<String> directories) {
        log.retained().stream()
                .filter(entry -> !entry.onlyDrops())
                .flatMap(entry -> entry.retired().stream())
                .filter(move -> Retirement.isRetired(move.to())
                        && Stream.iterate(
                                        FileMove.directoryOf(move.from()),
                                        name -> !name.isEmpty(),
                                        FileMove::directoryOf)
                                .anyMatch(directories::contains))
                .forEach(move -> storage.delete(log.file(move.to())));
    }

    /** Whether it retired files within directories that it was to remove. */
    private static boolean keptDirectories(LogEntry entry) {
        boolean vacates =
                entry.tables().stream().anyMatch(change -> change.drop().givesUpDirectory());
        return entry.retired().stream()
                .map(FileMove::to)
                .anyMatch(file -> Retirement.isInDirectory(file)
                        ? vacates && !TableLog.isOutside(file)
                        : Retirement.isRetired(file));
    }

    /** So that whoever looks in the trash finds the table's layout. */
    private void restoreNames(Path directory, List<FileMove> moves) {
        storage.forEach(directory, moves, move -> {
            Path named = Storage.child(
                    directory,
                    TableLog.isOutside(move.from())
                            ? "elsewhere" + log.file(move.from()).toUri().getPath()
                            : log.location().getName() + "/" + move.from());
            storage.makeDirectories(named.getParent());
            storage.tryMove(log.file(move.to()), named);
        });
    }

    private long expire(Duration retain, long limit, long last) {
        long now = System.currentTimeMillis();
        long freed = 0;
        for (long version = log.oldest(); version > 0 && version <= Math.min(limit, last); version++) {
            if (now - log.settledMillis(version).orElse(0) < retain.toMillis() && !retain.isZero()) {
                break;
            }
            LogEntry entry = log.read(version);
            freed += entry == null ? 0 : free(entry, false);
            if (log.has(version + 1)) {
                log.expire(version);
            } else if (entry != null && log.isDone(version) && keptDirectories(entry)) {
                entry.removed().forEach(directory -> log.removeIfEmpty(directory.name()));
            }
        }
        return freed;
    }
}
