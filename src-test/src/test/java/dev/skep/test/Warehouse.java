package dev.skep.test;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;

/** Skep, embedded in a directory of the test's own, in UTC. */
final class Warehouse extends Database {
    final Path directory;

    Warehouse(Path directory) throws SQLException {
        this(directory, directory.toString());
    }

    /** Through the server of that directory, if {@code address} is one. */
    Warehouse(Path directory, String address) throws SQLException {
        super(DriverManager.getConnection("jdbc:skep:" + address + ";timeZone=UTC"));
        this.directory = directory;
    }

    /** The files that other engines see under a directory of the warehouse, relative to that directory. */
    List<Path> dataFiles(String location) throws IOException {
        return dataFilesIn(directory.resolve(location));
    }

    static List<Path> dataFilesIn(Path root) throws IOException {
        if (!Files.exists(root)) {
            return List.of();
        }
        try (Stream<Path> paths = Files.walk(root)) {
            return paths.filter(Files::isRegularFile)
                    .map(root::relativize)
                    .filter(Warehouse::isVisible)
                    .sorted()
                    .toList();
        }
    }

    private static boolean isVisible(Path file) {
        for (Path part : file) {
            String name = part.toString();
            if (name.startsWith(".") || (name.startsWith("_") && !name.contains("="))) {
                return false;
            }
        }
        return true;
    }
}
