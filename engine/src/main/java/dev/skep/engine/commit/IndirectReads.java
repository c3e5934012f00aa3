package dev.skep.engine.commit;

import dev.skep.engine.catalog.TableDefinition;
import dev.skep.engine.storage.Storage;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.fs.Path;

/** What a statement reads of a table that it overwrites, by a path or through a table that has another location. */
final class IndirectReads {
    private static final Pattern GLOB = Pattern.compile("[*?\\[{]");

    private final Tables tables;
    private final TableDefinition table;
    private final TableLog log;
    private final long version;
    private final List<ReadSet> byPath = new ArrayList<>();

    /** It must be made before anything is listed. */
    IndirectReads(Tables tables, TableDefinition table) {
        this.tables = tables;
        this.table = table;
        log = tables.log(table.location());
        long newest = log.newest();
        version = log.isSettled(newest) ? newest : newest - 1;
    }

    /** Just before a file, a directory or a glob is listed. */
    void notePath(Path pattern) {
        Path path = withoutGlob(pattern);
        Path location = tables.storage().resolve(log.location());
        String top = Storage.isWithin(path, location)
                ? StringUtils.stripStart(
                        path.toString().substring(location.toString().length()), "/")
                : Storage.isWithin(location, path) ? "" : null;
        Set<String> seen = new HashSet<>();
        boolean lists = top != null && tables.storage().isDirectory(log.file(top));
        if (top != null && lists) {
            tables.stored(table)
                    .allBelow(List.of(top))
                    .values()
                    .forEach(files -> files.forEach(file -> seen.add(file.path())));
        }
        byPath.add(new ReadSet(
                table,
                version,
                entry -> touches(entry, List.of(path)),
                (partition, file) ->
                        top != null && lists && FileMove.isBelow(file.path(), top) && !seen.contains(file.path()),
                top != null));
    }

    /** {@code directories} are those that other tables' scans have listed. */
    List<ReadSet> all(List<Path> directories) {
        List<ReadSet> reads = new ArrayList<>(byPath);
        if (!directories.isEmpty()) {
            reads.add(new ReadSet(
                    table, version, entry -> touches(entry, directories), (partition, file) -> false, false));
        }
        return reads;
    }

    private boolean touches(LogEntry entry, List<Path> read) {
        Set<Path> changed = new HashSet<>();
        for (String directory : entry.touchedDirectories()) {
            for (Path path = tables.storage().resolve(log.file(directory)); path != null; path = path.getParent()) {
                changed.add(path);
            }
        }
        return read.stream().map(tables.storage()::resolve).anyMatch(changed::contains);
    }

    private static Path withoutGlob(Path pattern) {
        Path path = pattern;
        while (GLOB.matcher(path.toUri().getPath()).find()) {
            path = path.getParent();
        }
        return path;
    }
}
