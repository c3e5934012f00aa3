package dev.skep.test;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@DisabledOnOs(OS.WINDOWS)
class SharedWarehouseTest {
    @ParameterizedTest
    @ValueSource(strings = {"rwxrwx---", "rwxrwxrwx"})
    void whoeverMayWriteTheWarehouseMayWriteItsState(String mode, @TempDir Path warehouse)
            throws IOException, SQLException {
        Set<PosixFilePermission> shared = PosixFilePermissions.fromString(mode);
        Files.setPosixFilePermissions(warehouse, shared);
        try (Database skep = new Database(DriverManager.getConnection("jdbc:skep:" + warehouse + ";sync=false"))) {
            skep.run("CREATE TABLE t PARTITIONED BY (p) AS SELECT 1 n, 1 p");
            skep.run("INSERT OVERWRITE t VALUES (2, 2)");
            skep.run("ANALYZE TABLE t COMPUTE STATISTICS");
        }
        try (Stream<Path> state = Files.walk(warehouse.resolve(".skep"))) {
            assertThat(state)
                    .hasSizeGreaterThan(10)
                    .allSatisfy(path -> assertThat(Files.getPosixFilePermissions(path))
                            .as(path.toString())
                            .containsAll(
                                    Files.isDirectory(path)
                                            ? shared
                                            : PosixFilePermissions.fromString(mode.replace('x', '-'))));
        }
        assertThat(Files.getPosixFilePermissions(warehouse.resolve("t")))
                .isEqualTo(Files.getPosixFilePermissions(Files.createDirectory(warehouse.resolve("by-the-umask"))));
    }
}
