package dev.skep.engine.commit;

import dev.skep.engine.error.SkepException;
import dev.skep.engine.storage.Access;
import dev.skep.engine.storage.Storage;
import dev.skep.engine.storage.Warehouse;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;

/**
 * Chooses where one entry's replaced files wait until {@code retain} has passed. Their directory has a name that no
 * other commit of any catalog has, and shows them to nobody who could not read them before.
 */
final class Retirement {
    static final String RETIRED = ".skep-retired";

    /** The version, the time until which its writer wants it kept, and a random part. */
    private static final Pattern NAME = Pattern.compile("\\d+-(\\d{1,18})-\\p{XDigit}+");

    /** With less than this free, a disk may have no block for another directory. */
    private static final long ROOM_FOR_DIRECTORIES = 64 << 10;

    private final Tables tables;
    private final Storage storage;
    private final TableLog log;
    private final String name;
    private final List<FileMove> moves = new ArrayList<>();
    private final List<LogEntry.Directory> made = new ArrayList<>();

    /** With {@code vacates}, the table's own directory is to go. */
    Retirement(Tables tables, TableLog log, long version, Collection<DataFile> files, boolean vacates) {
        this.tables = tables;
        this.log = log;
        storage = tables.storage();
        name = version + "-" + (System.currentTimeMillis() + tables.retain().toMillis()) + "-"
                + Long.toHexString(UUID.randomUUID().getLeastSignificantBits());
        if (!files.isEmpty()) {
            retire(files, FileMove.within(vacates ? outsideIfPossible() : RETIRED, name));
        }
    }

    /** Whether a name is that of a retired file. */
    static boolean isRetired(String file) {
        return FileMove.nameOf(file).startsWith(RETIRED) || isInDirectory(file);
    }

    /** Whether a retired file lies in a commit's directory, and not where it was. */
    static boolean isInDirectory(String file) {
        return FileMove.nameOf(FileMove.directoryOf(FileMove.directoryOf(file))).equals(RETIRED);
    }

    /** The time until which the writer of a commit's directory wanted it kept, if its name says. */
    static OptionalLong keptUntil(String directory) {
        Matcher parts = NAME.matcher(directory);
        return parts.matches() ? OptionalLong.of(Long.parseLong(parts.group(1))) : OptionalLong.empty();
    }

    List<FileMove> moves() {
        return moves;
    }

    List<LogEntry.Directory> made() {
        return made;
    }

    /** A file that cannot get there is hidden where it is. */
    private void retire(Collection<DataFile> files, String directory) {
        Path target = log.file(directory);
        boolean hasRoom = storage.usableSpace(log.location()) >= ROOM_FOR_DIRECTORIES;
        Map<String, Boolean> leaves = new HashMap<>();
        for (DataFile file : files) {
            String from = FileMove.directoryOf(file.path());
            String place = leaves.computeIfAbsent(
                            from, key -> hasRoom && !storage.transfers().crossesZones(log.file(key), target))
                    ? directory + "/" + moves.size() + ".retired"
                    : FileMove.within(from, RETIRED + "-" + name + "-" + moves.size());
            moves.add(new FileMove(file.path(), place, file.bytes()));
        }
        leaves.values().removeIf(moved -> !moved);
        Access guard = storage.permissions()
                .guarding(target, leaves.keySet().stream().map(log::file).toList());
        if (guard != null) {
            made.add(new LogEntry.Directory(directory, guard));
        }
    }

    /** In the warehouse's own directory if the table lies below it, or else beside the table. */
    private String outsideIfPossible() {
        Warehouse warehouse = tables.warehouse();
        Path table = storage.resolve(log.location());
        return Stream.of(Storage.isWithin(table, warehouse.root()) ? warehouse.root() : null, table.getParent())
                .filter(Objects::nonNull)
                .map(parent -> Storage.child(parent, RETIRED))
                .filter(place -> canTake(place, table))
                .findFirst()
                .map(place -> log.nameOf(warehouse.toLocation(place)))
                .orElse(RETIRED);
    }

    private boolean canTake(Path place, Path table) {
        try {
            storage.checkWritable(List.of(place));
        } catch (SkepException e) {
            return false;
        }
        return storage.transfers().canRename(table, place);
    }
}
