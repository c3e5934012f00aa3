package dev.skep.jdbc.url;

import dev.skep.engine.error.Condition;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/** The warehouses of {@code jdbc:skep:temp:}, one for each name, which last until the JVM exits. */
final class TemporaryWarehouses {
    private static final Map<String, Path> BY_NAME = new ConcurrentHashMap<>();

    static {
        Runtime.getRuntime()
                .addShutdownHook(new Thread(() -> BY_NAME.values().forEach(TemporaryWarehouses::remove), "skep-temp"));
    }

    private TemporaryWarehouses() {}

    static String named(String name) {
        return BY_NAME.computeIfAbsent(name, key -> create()).toString();
    }

    private static Path create() {
        try {
            return Files.createTempDirectory("skep-");
        } catch (IOException e) {
            throw Condition.io("create a warehouse in", System.getProperty("java.io.tmpdir"), e);
        }
    }

    private static void remove(Path warehouse) {
        try (Stream<Path> files = Files.walk(warehouse)) {
            files.sorted(Comparator.reverseOrder())
                    .forEach(file -> file.toFile().delete());
        } catch (IOException | UncheckedIOException e) {
            LoggerFactory.getLogger(TemporaryWarehouses.class).warn("Could not remove {}", warehouse, e);
        }
    }
}
