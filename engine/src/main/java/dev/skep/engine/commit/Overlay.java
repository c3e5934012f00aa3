package dev.skep.engine.commit;

import dev.skep.engine.catalog.TableId;
import dev.skep.engine.storage.Storage;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Differences to lay over a listing: files and partitions that are there after all, and those that are not. */
final class Overlay {
    private final Map<String, Boolean> partitionExists = new LinkedHashMap<>();
    private final NavigableMap<String, Map<String, DataFile>> present = new TreeMap<>();
    private final Map<String, String> directories = new TreeMap<>();
    private final Set<String> absent = new HashSet<>();

    void setPartition(String partition, boolean exists) {
        partitionExists.put(partition, exists);
    }

    void setDirectory(String partition, String directory) {
        directories.put(partition, directory);
    }

    void addFile(DataFile file) {
        // A table that moves takes along files that are not data.
        if (Storage.isHidden(FileMove.nameOf(file.path())) || Retirement.isRetired(file.path())) {
            return;
        }
        absent.remove(file.path());
        present.computeIfAbsent(FileMove.directoryOf(file.path()), key -> new LinkedHashMap<>())
                .put(file.path(), file);
    }

    void removeFile(String path) {
        absent.add(path);
        Map<String, DataFile> neighbours = present.get(FileMove.directoryOf(path));
        if (neighbours != null) {
            neighbours.remove(path);
        }
    }

    /** Shows an entry as applied, however much of it has been. */
    void redo(LogEntry entry, TableId table) {
        entry.retired().forEach(move -> removeFile(move.from()));
        entry.added().forEach(move -> addFile(new DataFile(move.to(), move.bytes(), move.from())));
        entry.changeTo(table).ifPresent(change -> setPartitions(change, true));
    }

    /** Shows the entries, given oldest first, as not applied, however much of them has been. */
    void undo(List<LogEntry> entries, TableId table) {
        // A file may move more than once, and it lies where the last time put it.
        Map<String, String> retiredTo = new HashMap<>();
        for (int i = entries.size() - 1; i >= 0; i--) {
            LogEntry entry = entries.get(i);
            entry.added().forEach(move -> removeFile(move.to()));
            for (FileMove move : entry.retired()) {
                String place = retiredTo.getOrDefault(move.to(), move.to());
                addFile(new DataFile(move.from(), move.bytes(), retiredTo.computeIfAbsent(move.from(), path -> place)));
            }
            entry.changeTo(table).ifPresent(change -> setPartitions(change, false));
        }
    }

    Map<String, Boolean> partitionExists() {
        return partitionExists;
    }

    Map<String, String> directories() {
        return directories;
    }

    Map<String, String> ownDirectories(Collection<String> wanted, Map<String, String> listed) {
        if (directories.isEmpty()) {
            return listed;
        }
        Map<String, String> own = new HashMap<>();
        for (String name : wanted) {
            String directory = directories.getOrDefault(name, listed.getOrDefault(name, name));
            if (!directory.equals(name)) {
                own.put(name, directory);
            }
        }
        return own;
    }

    List<DataFile> presentFiles() {
        return present.values().stream()
                .flatMap(files -> files.values().stream())
                .toList();
    }

    Set<String> absentFiles() {
        return absent;
    }

    List<String> partitions(List<String> listed) {
        if (partitionExists.isEmpty()) {
            return listed;
        }
        Set<String> all = new TreeSet<>(listed);
        all.addAll(partitionExists.keySet());
        return all.stream()
                .filter(name -> partitionExists.getOrDefault(name, true))
                .toList();
    }

    Set<String> existing(Collection<String> wanted, Set<String> listed) {
        return wanted.stream()
                .filter(name -> partitionExists.getOrDefault(name, listed.contains(name)))
                .collect(Collectors.toSet());
    }

    /** With {@code deep}, a directory also gains the files that belong in its subdirectories. */
    Map<String, List<DataFile>> files(Map<String, List<DataFile>> listed, boolean deep) {
        if (present.isEmpty() && absent.isEmpty()) {
            return listed;
        }
        Map<String, List<DataFile>> corrected = new LinkedHashMap<>();
        listed.forEach((directory, files) -> {
            Map<String, DataFile> byPath = new TreeMap<>();
            files.stream().filter(file -> !absent.contains(file.path())).forEach(file -> byPath.put(file.path(), file));
            byPath.putAll(present.getOrDefault(directory, Map.of()));
            if (deep) {
                // '0' follows '/'.
                (directory.isEmpty() ? present : present.subMap(directory + "/", directory + "0"))
                        .forEach((below, more) -> {
                            if (FileMove.isBelow(below, directory)
                                    && FileMove.upFrom(below, directory).stream()
                                            .noneMatch(name -> Storage.isHidden(FileMove.nameOf(name)))) {
                                byPath.putAll(more);
                            }
                        });
            }
            corrected.put(directory, List.copyOf(byPath.values()));
        });
        return corrected;
    }

    private void setPartitions(LogEntry.CatalogChange change, boolean applied) {
        change.addedPartitions().forEach(name -> setPartition(name, applied));
        change.droppedPartitions().forEach(name -> setPartition(name, !applied));
        change.placements()
                .forEach(placement ->
                        setDirectory(placement.partition(), applied ? placement.after() : placement.before()));
    }
}
