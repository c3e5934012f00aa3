package dev.skep.test;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Files that others wrote, and the scripts and tools that use them. They lie beside the project, in {@code ../shared}. */
final class SharedFiles {
    private SharedFiles() {}

    /** Skips the calling test where there is no such directory. */
    static Path resolve(String name) throws IOException {
        Path shared = Path.of(System.getProperty("skep.root")).resolveSibling("shared");
        assumeTrue(Files.isDirectory(shared), "Skipped, because " + shared + " is absent.");
        return shared.resolve(name).toRealPath();
    }
}
