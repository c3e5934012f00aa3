package dev.skep.engine.storage;

import dev.skep.engine.error.Condition;
import java.util.Map;
import java.util.UUID;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** A warehouse's directory, with Skep's own state below {@code .skep}. */
public final class Warehouse {
    private static final int FORMAT_VERSION = 1;

    private final Storage storage;
    private final Path root;
    private final Path state;
    private final boolean secretsApart;

    /** {@code secretsApart} is set once no definition in the catalog or the logs holds a password. */
    record Format(int version, @Nullable Boolean secretsApart) {}

    /** Opens the warehouse, creating it if it is new. */
    public Warehouse(Storage storage, Path root) {
        this.storage = storage;
        this.root = root;
        state = stateOf(root);
        storage.serve(root);
        Path formatFile = state("format.json");
        Format format = Json.readKnown(storage, formatFile, Format.class);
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
        }
    }

    public static Path stateOf(Path root) {
        return Storage.child(root, ".skep");
    }

    public boolean keepsSecretsApart() {
        return secretsApart;
    }

    public void noteSecretsApart() {
        storage.replaceWhole(Map.of(state("format.json"), Json.toBytes(new Format(FORMAT_VERSION, true))));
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
        if ((text + "/").startsWith(state + "/")) {
            throw Condition.INVALID_LOCATION.error(path + " holds Skep's own state. Choose another location.");
        }
        if (path.equals(root)) {
            return "";
        }
        return text.startsWith(root + "/")
                ? "./" + text.substring(root.toString().length() + 1)
                : text;
    }

    /** The reverse of {@link #toLocation}. */
    public Path toPath(String location) {
        return location.isEmpty() || location.startsWith("./") ? Storage.child(root, location) : new Path(location);
    }
}
