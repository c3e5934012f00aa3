package dev.skep.engine.commit;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** What an entry will do to the files and directories of its location, as its tables' plans add up. */
final class FilePlan {
    private final Map<String, DataFile> toRetire = new LinkedHashMap<>();
    private final Map<String, FileMove> departures = new LinkedHashMap<>();
    private final List<FileMove> arrivals = new ArrayList<>();
    private final Map<String, LogEntry.Directory> made = new TreeMap<>();
    private final Set<String> removed = new TreeSet<>(Comparator.reverseOrder());

    void retire(DataFile file) {
        toRetire.putIfAbsent(file.path(), file);
    }

    /** A file that leaves for another place where it is data. */
    void depart(FileMove move) {
        departures.put(move.from(), move);
    }

    void arrive(FileMove move) {
        arrivals.add(move);
    }

    void make(LogEntry.Directory directory) {
        made.putIfAbsent(directory.name(), directory);
    }

    /** They go only if they are empty once the files have moved. */
    void remove(Collection<String> directories) {
        removed.addAll(directories);
    }

    void keep(Collection<String> directories) {
        directories.forEach(removed::remove);
    }

    boolean takes(DataFile file) {
        return toRetire.containsKey(file.path()) || departures.containsKey(file.path());
    }

    Collection<DataFile> toRetire() {
        return toRetire.values();
    }

    Collection<FileMove> departures() {
        return departures.values();
    }

    List<FileMove> arrivals() {
        return arrivals;
    }

    /** Each before those within it. */
    List<LogEntry.Directory> made() {
        return List.copyOf(made.values());
    }

    /** Each after those within it. */
    Set<String> removed() {
        return removed;
    }
}
