package dev.skep.engine.commit;

import static java.util.Objects.requireNonNull;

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
}
