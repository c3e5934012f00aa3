package dev.skep.engine.commit;

import dev.skep.engine.catalog.DatabaseDefinition;
import dev.skep.engine.catalog.TableDefinition;
import dev.skep.engine.catalog.TableName;
import dev.skep.engine.config.SessionSettings;
import dev.skep.engine.error.Condition;
import dev.skep.engine.error.SkepException;
import dev.skep.engine.storage.Storage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Keeps a change of one table from taking files that another table, or another of its partitions, has too. */
final class SharedPlaces {
    private final Tables tables;
    private final TableDefinition table;
    private final TableLog log;
    private final Draft draft;
    private final Set<String> spared = new HashSet<>();
    private @Nullable List<DatabaseDefinition> databases;

    SharedPlaces(Tables tables, TableDefinition table, Draft draft) {
        this.tables = tables;
        this.table = table;
        this.draft = draft;
        log = tables.log(table.location());
    }

    /** Those of these partitions, given with their directories, whose files go with them. The others' are spared. */
    List<String> unshared(Map<String, String> going) {
        Claims claims =
                new Claims(tables, going.values().stream().map(log::file).toList());
        List<String> unshared = new ArrayList<>();
        going.forEach((partition, directory) -> {
            if (claims.at(log.file(directory)).stream().anyMatch(claim -> outlives(claim, going.keySet()))) {
                spared.add(directory);
            } else {
                unshared.add(partition);
            }
        });
        return unshared;
    }

    boolean isSpared(String directory) {
        return spared.contains(directory);
    }

    /** As {@link #unshared}, for REPLACE TABLE. Files that it spared in the location would be the new table's rows. */
    List<String> replaceable(Map<String, String> going) {
        List<String> unshared = unshared(going);
        List<String> inside = spared.stream()
                .filter(directory -> !TableLog.isOutside(directory))
                .toList();
        draft.filesBelow(inside).forEach((directory, files) -> {
            if (!files.isEmpty()) {
                refuse(directory, claim -> outlives(claim, going.keySet()), "replace");
            }
        });
        return unshared;
    }

    /**
     * A table's location is where its writes belong, whoever else reads there. A partition that was pointed at another's
     * directory is only a second name for it.
     */
    void checkWrite(TableChange.Write write) {
        FileSelection selection = FileSelection.of(table);
        for (FileMove file : write.files()) {
            if (!selection.names().test(FileMove.nameOf(file.to()))) {
                throw Condition.INVALID_OPTIONS.error("The pathGlobFilter of " + table.name()
                        + " would hide its new file " + file.to() + ". Nothing was changed; widen the filter.");
            }
        }
        refuseOneDirectoryTwice(write);
        if (selection.readsSubdirectories() && !write.replacement().equals(TableChange.Replacement.NOTHING)) {
            refuseOthersBelow();
        }
        Map<String, String> own = draft.ownDirectories(draft.taken().keySet());
        if (own.isEmpty()) {
            return;
        }
        Set<String> directories = new HashSet<>(own.values());
        Map<String, String> firstUser = new HashMap<>();
        draft.directories(draft.partitions()).forEach((partition, directory) -> {
            boolean keepsRows = !write.files().isEmpty() || !draft.taken().containsKey(partition);
            String other = directories.contains(directory) ? firstUser.put(directory, partition) : null;
            if (other != null && (keepsRows || !draft.taken().containsKey(other))) {
                throw refusal("change the rows of", directory, "both " + other + " and " + partition);
            }
        });
        Claims claims = table.external()
                ? null
                : new Claims(tables, directories.stream().map(log::file).toList());
        for (String directory : directories) {
            // Many external tables keep all their partitions elsewhere, and each overwrite cannot read the whole
            // catalog.
            Optional<String> other = claims == null
                    ? managedTableAround(directory)
                    : claims.at(log.file(directory)).stream()
                            .filter(claim -> claim.table() != null && !claim.isBy(table.id()))
                            .map(Claims.Claim::holder)
                            .findFirst();
            if (other.isPresent()) {
                throw refusal("change the rows of", directory, other.get() + " too");
            }
        }
    }

    /** The directory that a new partition's name gives it may be that of one which was renamed, and kept its files. */
    void checkNewPartitions(List<String> added) {
        Set<String> occupied = new HashSet<>(added);
        occupied.removeIf(name -> !tables.storage().exists(log.file(name)));
        occupied.removeAll(draft.ownDirectories(occupied).keySet());
        if (!occupied.isEmpty()) {
            draft.ownDirectories(draft.partitions()).forEach((partition, directory) -> {
                if (occupied.contains(directory)) {
                    throw Condition.LOCATION_IS_SHARED.error("Cannot add the partition " + directory + " to "
                            + table.name()
                            + ", since " + log.file(directory) + " is the directory of its partition " + partition
                            + ". Nothing was changed; add it with another LOCATION first.");
                }
            });
        }
    }

    /** A directory that a table or a partition was pointed at may hold anything. Only a table that reads its subdirectories owns them. */
    void checkSubdirectories(SessionSettings settings) {
        if (draft.vacated().isEmpty()) {
            return;
        }
        Optional<DataFile> doubtful = draft.directories(draft.taken().keySet()).entrySet().stream()
                .filter(place -> OwnedFiles.wasGiven(place.getValue(), table, log))
                .flatMap(place -> draft.taken().getOrDefault(place.getKey(), List.of()).stream()
                        .filter(file -> !FileSelection.plainlyBelongs(file, place.getValue())))
                .findFirst();
        if (doubtful.isPresent()
                && !FileSelection.of(table).readsSubdirectories()
                && !FileSelection.recursesAsHadoop(
                        SessionSettings.ignoringCase(settings.withoutVariables(), table.formatOptions()))) {
            throw Condition.UNSUPPORTED_OVERWRITE.subclassError(
                    "TABLE",
                    "Cannot tell whether " + log.file(doubtful.get().path()) + " holds rows of " + table.name()
                            + ". Nothing was changed. " + FileSelection.ABOUT_SUBDIRECTORIES);
        }
    }

    /** Their new files have the same names. */
    private void refuseOneDirectoryTwice(TableChange.Write write) {
        if (write.files().size() < 2 || write.partitions().size() < 2) {
            return;
        }
        Storage storage = tables.storage();
        Map<String, String> partitionAt = new HashMap<>();
        Map<String, Boolean> isLink = new HashMap<>();
        String root = storage.resolve(log.location()).toString();
        draft.directories(write.partitions()).forEach((partition, directory) -> {
            boolean isPlain = FileMove.isBelow(directory, "")
                    && FileMove.upFrom(directory, "").stream()
                            .noneMatch(name -> isLink.computeIfAbsent(name, key -> storage.isLink(log.file(key))));
            String other = partitionAt.put(
                    isPlain
                            ? root + "/" + directory
                            : storage.resolve(log.file(directory)).toString(),
                    partition);
            if (other != null) {
                throw refusal("write", directory, "both " + other + " and " + partition);
            }
        });
    }

    /** One that lies in its database's directory, under its name. */
    private Optional<String> managedTableAround(String directory) {
        if (!TableLog.isOutside(directory)) {
            return Optional.empty();
        }
        if (databases == null) {
            databases = tables.catalog().databaseNames().stream()
                    .flatMap(
                            name -> Claims.unlessBarred(
                                    () -> tables.catalog().database(name), Optional.<DatabaseDefinition>empty())
                                    .stream())
                    .toList();
        }
        Path path = log.file(directory);
        for (DatabaseDefinition database : databases) {
            Path home = tables.warehouse().toPath(database.location());
            if (Storage.isWithin(path.getParent(), home)) {
                String below = path.toString().substring(home.toString().length());
                TableName name = new TableName(database.name(), StringUtils.split(below, '/')[0]);
                if (tables.catalog()
                        .table(name)
                        .filter(other -> !other.external()
                                && Storage.isWithin(path, tables.warehouse().toPath(other.location())))
                        .isPresent()) {
                    return Optional.of("the table " + name);
                }
            }
        }
        return Optional.empty();
    }

    /** Such a table reads the files of the tables below it too, so an overwrite could neither take nor leave them. */
    private void refuseOthersBelow() {
        StoredContents stored = tables.stored(table);
        Map<String, List<DataFile>> all = stored.allBelow(List.of(""));
        if (!stored.withoutOthers(all).equals(all)) {
            throw Condition.UNSUPPORTED_OVERWRITE.subclassError(
                    "TABLE",
                    "Cannot replace the rows of " + table.name() + ", which with recursiveFileLookup include those of"
                            + " other tables below " + log.location() + ". Nothing was changed.");
        }
    }

    private boolean outlives(Claims.Claim claim, Set<String> going) {
        return claim.table() != null
                && (!claim.isBy(table.id()) || (claim.partition() != null && !going.contains(claim.partition())));
    }

    private void refuse(String directory, Predicate<Claims.Claim> counts, String verb) {
        Path path = log.file(directory);
        String holder = new Claims(tables, List.of(path))
                .at(path).stream()
                        .filter(counts)
                        .map(Claims.Claim::holder)
                        .findFirst()
                        .orElse("another table");
        throw refusal(verb, directory, holder + " too");
    }

    private SkepException refusal(String verb, String directory, String holders) {
        return Condition.LOCATION_IS_SHARED.error("Cannot " + verb + " " + table.name() + ", since the files in "
                + log.file(directory) + " belong to " + holders
                + ". Nothing was changed; drop one of them, or give it a location of its own.");
    }
}
