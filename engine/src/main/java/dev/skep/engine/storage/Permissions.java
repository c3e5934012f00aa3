package dev.skep.engine.storage;

import dev.skep.engine.error.Condition;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Who may read and remove files. S3 and Windows have no such modes, and there all is allowed. */
public final class Permissions {
    private static final int ENTER = 01;
    private static final int LIST_AND_ENTER = 05;
    private static final int GROUP_SHIFT = 3;

    private final Storage storage;

    Permissions(Storage storage) {
        this.storage = storage;
    }

    /** Null if the path is missing, or its file system has no modes. */
    public @Nullable Access of(Path path) {
        return storage.attempt(
                        "look up",
                        path,
                        () -> Optional.ofNullable(storage.store(path).access(path)))
                .orElse(null);
    }

    /** Gives a new directory the mode and group of another. It keeps its owner. */
    public void grant(Path directory, Access access) {
        Access now = of(directory);
        if (now != null && !now.admitsAs(access)) {
            storage.attempt("set the permissions of", directory, () -> {
                storage.store(directory).setAccess(directory, access);
                return directory;
            });
        }
    }

    /**
     * The access that a new directory needs if it is to show files from the {@code sources} to nobody who could not
     * reach them there; null if the directories above it see to that.
     */
    public @Nullable Access guarding(Path directory, Collection<Path> sources) {
        Path above = storage.nearestExisting(directory.getParent());
        Access passed = of(above);
        Map<Path, Integer> needs = new LinkedHashMap<>();
        for (Path source : sources) {
            needs.put(source, LIST_AND_ENTER);
            for (Path parent = source.getParent(); parent != null; parent = parent.getParent()) {
                needs.putIfAbsent(parent, ENTER);
            }
        }
        Access guard = null;
        for (Map.Entry<Path, Integer> need : needs.entrySet()) {
            Path gate = need.getKey();
            if (Storage.isWithin(above, gate)) {
                continue;
            }
            Access access = storage.isInReach(gate) ? of(gate) : null;
            // No mode can stand for an access list, but one that is inherited guards both places alike.
            if (access == null || (passed != null && !passed.acl().isEmpty() && access.admitsAs(passed))) {
                continue;
            }
            int bits = need.getValue();
            boolean admitsGroup = access.acl().isEmpty() && (access.mode() >> GROUP_SHIFT & bits) == bits;
            if (admitsGroup && (access.mode() & bits) == bits) {
                continue;
            }
            int groupBits = admitsGroup && (guard == null || guard.group().equals(access.group()))
                    ? (guard == null ? Access.GROUP_BITS : guard.mode()) & access.mode() & Access.GROUP_BITS
                    : 0;
            guard = new Access(Access.OWNER_BITS | groupBits, access.owner(), access.group(), "");
        }
        return guard;
    }

    /** Throws if a sticky bit would keep this user from moving the files, which lie in the directory. */
    public void checkRemovable(Path directory, Collection<Path> files) {
        Access access = of(directory);
        if (access == null || !access.isSticky() || actsAsOwner(directory)) {
            return;
        }
        for (Path file : files) {
            if (!actsAsOwner(file)) {
                throw Condition.INSUFFICIENT_PRIVILEGE.error("Cannot remove " + file
                        + ", which is another user's and lies in a directory with the sticky bit. Nothing was changed;"
                        + " run the statement as that user, or clear the bit.");
            }
        }
    }

    private boolean actsAsOwner(Path path) {
        return storage.attempt("look up", path, () -> storage.store(path).actsAsOwner(path));
    }
}
