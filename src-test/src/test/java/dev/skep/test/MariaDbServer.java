package dev.skep.test;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.file.PathUtils;

/** A MariaDB of its own, from Debian's binaries, in a temporary directory and on loopback. */
final class MariaDbServer implements AutoCloseable {
    private static final String PASSWORD = "swordfish-7";

    private final Path directory = Files.createTempDirectory("skep-mariadb");
    private final int port;
    private final Process process;

    MariaDbServer() throws IOException, InterruptedException {
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        if (start("/usr/bin/mariadb-install-db", "--skip-test-db").waitFor() != 0) {
            throw new IOException(Files.readString(directory.resolve("log")));
        }
        Path setUp = Files.writeString(
                directory.resolve("set-up.sql"),
                "CREATE DATABASE shop;\nGRANT ALL ON *.* TO skep@'127.0.0.1' IDENTIFIED BY '" + PASSWORD + "';\n");
        // Lax, as old servers are.
        process = start(
                "/usr/sbin/mariadbd",
                "--bind-address=127.0.0.1",
                "--port=" + port,
                "--socket=" + directory.resolve("socket"),
                "--skip-name-resolve",
                "--sql-mode=",
                "--character-set-server=utf8mb4",
                "--init-file=" + setUp);
        while (!Files.readString(directory.resolve("log")).contains("ready for connections")) {
            if (!process.isAlive()) {
                throw new IOException(Files.readString(directory.resolve("log")));
            }
            Thread.sleep(20);
        }
    }

    Database connect() throws SQLException {
        return new Database(DriverManager.getConnection(url("mariadb") + "?allowMultiQueries=true", "skep", PASSWORD));
    }

    /** {@code scheme} chooses the driver. */
    String using(String scheme, String options) {
        return " USING jdbc OPTIONS (url '" + url(scheme) + "', user 'skep', password '" + PASSWORD + "', " + options
                + ")";
    }

    @Override
    public void close() throws IOException {
        process.destroyForcibly().onExit().join();
        PathUtils.deleteDirectory(directory);
    }

    private String url(String scheme) {
        return "jdbc:" + scheme + "://127.0.0.1:" + port + "/shop";
    }

    private Process start(String program, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                program,
                "--no-defaults",
                "--datadir=" + directory.resolve("data"),
                "--user=" + System.getProperty("user.name"),
                "--innodb-log-file-size=4M",
                "--innodb-flush-log-at-trx-commit=0"));
        command.addAll(List.of(arguments));
        return new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(directory.resolve("log").toFile())
                .start();
    }
}
