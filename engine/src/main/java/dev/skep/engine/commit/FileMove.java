package dev.skep.engine.commit;

import static java.util.Objects.requireNonNull;

import dev.skep.engine.error.Condition;
import dev.skep.engine.storage.Storage;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/** One file's move, from where it lies to where it belongs. */
public record FileMove(String from, String to, long bytes) {
    public FileMove {
        requireNonNull(from, "from");
        requireNonNull(to, "to");
    }

    public static String directoryOf(String file) {
        return file.substring(0, Math.max(0, file.lastIndexOf('/')));
    }

    static String nameOf(String file) {
        return file.substring(file.lastIndexOf('/') + 1);
    }

    public static String within(String directory, String name) {
        return directory.isEmpty() ? name : directory + "/" + name;
    }

    /** Whether a name lies below a directory, at any depth. */
    static boolean isBelow(String name, String directory) {
        return directory.isEmpty() ? !TableLog.isOutside(name) && !name.isEmpty() : name.startsWith(directory + "/");
    }

    /** A directory and those above it, up to {@code top}, which is left out. */
    static List<String> upFrom(String directory, String top) {
        List<String> chain = new ArrayList<>();
        for (String next = directory; isBelow(next, top); next = directoryOf(next)) {
            chain.add(next);
        }
        return chain;
    }

    /** {@code whenMissing} says what must have become of the source if it is not there. */
    void requireSource(Storage storage, TableLog log, String whenMissing) {
        Path path = log.file(from);
        FileStatus source = storage.status(path);
        if ((source == null || source.getLen() != bytes) && !storage.isLink(path)) {
            throw Condition.MISSING_DATA_FILE.error(
                    "The file " + path + ", needed as " + to + ", " + whenMissing + ". Nothing was changed.");
        }
    }
}
