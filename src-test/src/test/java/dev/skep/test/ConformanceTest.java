package dev.skep.test;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.server.ServerOptions;
import dev.skep.server.WarehouseServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.function.ThrowingConsumer;
import org.junit.jupiter.api.io.TempDir;

/** Skep gives the results that the scripts hold, embedded and through a server. */
class ConformanceTest {
    static final Path SCRIPTS = Path.of(System.getProperty("skep.root"), "src-test", "sql");

    @TempDir
    private Path temp;

    @TestFactory
    Stream<DynamicTest> scripts() throws IOException {
        return eachScript(SCRIPTS, this::checkEmbedded);
    }

    @TestFactory
    Stream<DynamicTest> scriptsThroughAServer() throws IOException {
        return eachScript(SCRIPTS, this::checkThroughAServer);
    }

    /** These read files that other programs wrote, which are kept outside the project. */
    @TestFactory
    Stream<DynamicTest> scriptsOnForeignFiles() throws IOException {
        String data = SharedFiles.resolve("data").toString();
        ThrowingConsumer<String> check = text -> {
            String script = text.replace("${data}", data);
            checkEmbedded(script);
            checkThroughAServer(script, data);
        };
        return Stream.concat(
                eachScript(SharedFiles.resolve("conformance/files"), check),
                eachScript(SharedFiles.resolve("conformance/reports"), check));
    }

    /** A test for each script below the folder, which hands the script's text to {@code check}. */
    static Stream<DynamicTest> eachScript(Path folder, ThrowingConsumer<String> check) throws IOException {
        List<Path> scripts;
        try (Stream<Path> paths = Files.walk(folder)) {
            scripts = paths.filter(path -> path.toString().endsWith(".slt"))
                    .sorted()
                    .toList();
        }
        assertThat(scripts).isNotEmpty();
        return scripts.stream()
                .map(script -> DynamicTest.dynamicTest(
                        folder.getParent().relativize(script).toString(),
                        () -> check.accept(Files.readString(script))));
    }

    private void checkEmbedded(String script) throws IOException, SQLException {
        try (Warehouse skep = new Warehouse(Files.createTempDirectory(temp, "warehouse"))) {
            new ConformanceScript(skep).check(script);
        }
    }

    private void checkThroughAServer(String script, String... roots) throws IOException, SQLException {
        Path directory = Files.createTempDirectory(temp, "warehouse");
        try (WarehouseServer server = new WarehouseServer(
                        ServerOptions.local(directory.toString()).withRoots(roots));
                Warehouse skep = new Warehouse(directory, server.url())) {
            new ConformanceScript(skep).check(script);
        }
    }
}
