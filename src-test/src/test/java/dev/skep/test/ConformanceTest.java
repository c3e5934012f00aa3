package dev.skep.test;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.server.ServerOptions;
import dev.skep.server.WarehouseServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.function.ThrowingConsumer;
import org.junit.jupiter.api.io.TempDir;

/** Skep gives the results that were recorded from Spark. */
class ConformanceTest {
    private static final List<String> FOLDERS_AND_SCRIPTS = List.of("insert", "query", "files", "table", "reports");

    @TestFactory
    Stream<DynamicTest> scripts(@TempDir Path temp) throws IOException {
        Path data = SharedFiles.resolve("data");
        return eachScript(FOLDERS_AND_SCRIPTS, script -> {
            try (Warehouse skep = new Warehouse(Files.createTempDirectory(temp, "warehouse"))) {
                new ConformanceScript(skep, data).check(script);
            }
        });
    }

    @TestFactory
    Stream<DynamicTest> scriptsThroughAServer(@TempDir Path temp) throws IOException {
        Path data = SharedFiles.resolve("data");
        return eachScript(FOLDERS_AND_SCRIPTS, script -> {
            Path directory = Files.createTempDirectory(temp, "warehouse");
            try (WarehouseServer server = new WarehouseServer(
                            ServerOptions.local(directory.toString()).withRoots(data.toString()));
                    Warehouse skep = new Warehouse(directory, server.url())) {
                new ConformanceScript(skep, data).check(script);
            }
        });
    }

    static Stream<DynamicTest> eachScript(List<String> folders, ThrowingConsumer<Path> check) throws IOException {
        Path root = SharedFiles.resolve("conformance");
        List<Path> scripts = new ArrayList<>();
        for (String name : folders) {
            try (Stream<Path> paths = Files.walk(root.resolve(name))) {
                paths.filter(path -> path.toString().endsWith(".slt")).sorted().forEach(scripts::add);
            }
        }
        assertThat(scripts).isNotEmpty();
        return scripts.stream()
                .map(script -> DynamicTest.dynamicTest(root.relativize(script).toString(), () -> check.accept(script)));
    }
}
