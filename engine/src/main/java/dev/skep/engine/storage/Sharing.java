package dev.skep.engine.storage;

import org.apache.hadoop.fs.Path;

/**
 * Keeps one user's locks, logs and staging out of the next user's way: whoever may write a directory may write what Skep
 * keeps there for itself. Tables, partitions and data files follow the umask, as in Spark.
 */
final class Sharing {
    static final int GROUP = 070;
    static final int OWNER_ONLY = 0600;

    private static final int OTHERS = 07;
    private static final int WRITE = 022;
    private static final int READ_WRITE = 066;
    private static final int STICKY = 01000;

    private Sharing() {}

    static boolean coversDirectory(Path directory) {
        String text = directory.toUri().getPath() + "/";
        return coversFile(directory)
                || text.endsWith("/.skep/")
                || text.contains("/.skep-")
                || text.contains("/.hive-staging");
    }

    static boolean coversFile(Path file) {
        return file.toUri().getPath().contains("/.skep/");
    }

    /** The bits that a new directory gets on top of the umask's. */
    static int ofDirectory(Path directory, int parentMode) {
        int shared = writers(parentMode);
        // Users replace each other's files in the state, which the sticky bit would forbid.
        return shared == 0 || directory.getName().equals(".skep") ? shared : shared | (parentMode & STICKY);
    }

    /** The bits that a new file gets on top of the umask's. */
    static int ofFile(int parentMode) {
        return writers(parentMode) & READ_WRITE;
    }

    private static int writers(int mode) {
        return ((mode & GROUP & WRITE) == 0 ? 0 : GROUP) | ((mode & OTHERS & WRITE) == 0 ? 0 : OTHERS);
    }
}
