package dev.skep.engine.storage;

import static java.util.Objects.requireNonNull;

import dev.skep.engine.error.Condition;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** A warehouse's directory, with Skep's own state below {@code .skep}. */
public final class Warehouse {
    private static final int FORMAT_VERSION = 2;
    private static final String STATE = ".skep";
    private static final String FORMAT_FILE = "format.json";

    private final Storage storage;
    private final Path root;
    private final Path state;
    private volatile boolean secretsApart;

    private volatile int version = FORMAT_VERSION;

    /** {@code secretsApart} is set once no definition in the catalog or the logs holds a password. */
    record Format(int version, @Nullable Boolean secretsApart) {}

    /** Opens the warehouse, creating it if it is new. */
    public Warehouse(Storage storage, Path root) {
        this(storage, root, readFormat(storage, root));
        storage.serve(root);
    }

    private Warehouse(Storage storage, Path root, @Nullable Format format) {
        this.storage = storage;
        this.root = root;
        state = stateOf(root);
        Path formatFile = state(FORMAT_FILE);
        secretsApart = format == null || Boolean.TRUE.equals(format.secretsApart);
        if (format == null) {
            storage.makeDirectories(state);
            storage.createWhole(
                    formatFile, Json.toBytes(new Format(FORMAT_VERSION, true)), state(UUID.randomUUID() + ".tmp"));
        } else if (format.version > FORMAT_VERSION) {
            throw Condition.WAREHOUSE_TOO_NEW.error(formatFile + " has format version " + format.version
                    + ", and this Skep reads versions up to " + FORMAT_VERSION + ". Use a newer Skep.");
        } else if (format.version < 1) {
            throw Json.damaged(formatFile, "it names no version");
        } else {
            version = format.version;
        }
    }

    /** The warehouse at a directory, if there is one, for a look at what it holds. */
    public static Optional<Warehouse> at(Storage storage, Path root) {
        return Optional.ofNullable(readFormat(storage, root)).map(format -> new Warehouse(storage, root, format));
    }

    public static Path stateOf(Path root) {
        return Storage.child(root, STATE);
    }

    public static boolean isState(String name) {
        return name.equals(STATE);
    }

    private static @Nullable Format readFormat(Storage storage, Path root) {
        return Json.readKnown(storage, Storage.child(stateOf(root), FORMAT_FILE), Format.class);
    }

    /** Whether it has this Skep's format version, and not an earlier one. */
    public boolean isCurrent() {
        return version == FORMAT_VERSION;
    }

    /** Records that it has this Skep's format version, so that an earlier Skep refuses it. */
    public void markCurrent() {
        store(new Format(FORMAT_VERSION, secretsApart));
    }

    public boolean keepsSecretsApart() {
        return secretsApart;
    }

    public void noteSecretsApart() {
        store(new Format(requireNonNull(readFormat(storage, root)).version, true));
    }

    private void store(Format format) {
        storage.replaceWhole(Map.of(state(FORMAT_FILE), Json.toBytes(format)));
        version = format.version;
        secretsApart = Boolean.TRUE.equals(format.secretsApart);
    }

    public Storage storage() {
        return storage;
    }

    public Path root() {
        return root;
    }

    public Path state(String relative) {
        return Storage.child(state, relative);
    }

    /** How a place is recorded: relative if it lies in the warehouse, so that a warehouse can be moved or copied. */
    public String toLocation(Path path) {
        String text = path.toString();
        if (text.contains(STATE) && liesInState(path)) {
            throw Condition.INVALID_LOCATION.error(path + " holds Skep's own state. Choose another location.");
        }
        if (path.equals(root)) {
            return "";
        }
        return text.startsWith(root + "/")
                ? "./" + text.substring(root.toString().length() + 1)
                : text;
    }

    /** Whether a path lies in the state of this warehouse or of another. */
    private boolean liesInState(Path path) {
        for (Path place = path; place != null; place = place.getParent()) {
            if (place.equals(state)
                    || (isState(place.getName()) && storage.exists(Storage.child(place, FORMAT_FILE)))) {
                return true;
            }
        }
        return false;
    }

    /** The reverse of {@link #toLocation}. */
    public Path toPath(String location) {
        return location.isEmpty() || location.startsWith("./") ? Storage.child(root, location) : new Path(location);
    }
}
