package dev.skep.engine.commit;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;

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
}
