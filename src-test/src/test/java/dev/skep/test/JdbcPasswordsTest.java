package dev.skep.test;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.stream.Stream;
import org.duckdb.DuckDBDriver;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@DisabledOnOs(OS.WINDOWS)
class JdbcPasswordsTest {
    private static final String PASSWORD = "swordfish-7";
    private static final String USING =
            " USING jdbc OPTIONS (driver '" + GuardedDriver.class.getName() + "', dbtable 'range(3)', ";

    @TempDir
    Path warehouse;

    /** An empty DuckDB that asks for a password. */
    public static final class GuardedDriver extends DuckDBDriver {
        @Override
        public Connection connect(String url, Properties properties) throws SQLException {
            if (!PASSWORD.equals(properties.get("password")) && !url.contains(PASSWORD)) {
                throw new SQLException("Wrong password", "28000");
            }
            return Database.duckDb().connection;
        }
    }

    @Test
    void onlyTheOwnerCanReadALiteralPassword() throws Exception {
        Files.setPosixFilePermissions(warehouse, PosixFilePermissions.fromString("rwxrwxrwx"));
        createTables();
        assertKeptApart();
    }

    @Test
    void aWarehouseThatExposedThemStopsAtItsNextOpening() throws Exception {
        createTables();
        // As Skep once wrote it.
        for (Path secret : files(warehouse.resolve(".skep/secrets"))) {
            for (Path file : files(warehouse)) {
                Files.writeString(
                        file,
                        Files.readString(file)
                                .replace("skep-secret:" + secret.getFileName(), Files.readString(secret)));
            }
            Files.delete(secret);
        }
        Files.writeString(warehouse.resolve(".skep/format.json"), "{\"version\":1}");
        assertThat(holders()).hasSizeGreaterThan(8);
        assertKeptApart();
    }

    private void createTables() throws SQLException {
        try (Database skep = open()) {
            skep.run("CREATE TABLE a" + USING + "url 'jdbc:guarded:', PASSWORD '" + PASSWORD + "')");
            skep.run("CREATE TABLE b" + USING + "url 'jdbc:guarded://host/d?password=" + PASSWORD + "')");
            skep.run("CREATE TABLE c" + USING + "url 'jdbc:guarded://me:" + PASSWORD + "@host/d')");
            skep.run("CREATE TABLE d (`range` BIGINT)" + USING + "url 'jdbc:guarded:')");
            skep.run("ALTER TABLE d SET SERDEPROPERTIES ('password' = '" + PASSWORD + "')");
            skep.run("CREATE TABLE e LIKE a");
            skep.run("DROP TABLE a");
        }
    }

    private void assertKeptApart() throws SQLException, IOException {
        try (Database skep = open()) {
            for (String table : List.of("b", "c", "d", "e")) {
                assertThat(skep.run("SELECT count(*) FROM " + table)).containsExactly(List.of("3"));
                for (String inquiry : List.of("SHOW CREATE TABLE ", "DESCRIBE EXTENDED ", "EXPLAIN SELECT * FROM ")) {
                    assertThat(skep.run(inquiry + table).toString()).doesNotContain(PASSWORD, "skep-secret");
                }
            }
        }
        assertThat(holders())
                .isNotEmpty()
                .allSatisfy(file -> assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                        .as(file.toString())
                        .isEqualTo("rw-------"));
    }

    private List<Path> holders() throws IOException {
        List<Path> holders = new ArrayList<>();
        for (Path file : files(warehouse)) {
            if (Files.readString(file, ISO_8859_1).contains(PASSWORD)) {
                holders.add(file);
            }
        }
        return holders;
    }

    private static List<Path> files(Path directory) throws IOException {
        try (Stream<Path> all = Files.walk(directory)) {
            return all.filter(Files::isRegularFile).toList();
        }
    }

    private Database open() throws SQLException {
        return new Database(DriverManager.getConnection("jdbc:skep:" + warehouse + ";sync=false"));
    }
}
