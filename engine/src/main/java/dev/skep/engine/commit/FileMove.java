package dev.skep.engine.commit;

import static java.util.Objects.requireNonNull;

/** One file's move, from where it lies to where it belongs. */
public record FileMove(String from, String to, long bytes) {
    public FileMove {
        requireNonNull(from, "from");
        requireNonNull(to, "to");
    }

    static String partitionOf(String file) {
        return file.substring(0, Math.max(0, file.lastIndexOf('/')));
    }
}
