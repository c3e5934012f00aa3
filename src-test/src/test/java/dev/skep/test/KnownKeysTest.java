package dev.skep.test;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.engine.config.KnownKeys;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The keys in Spark's and Hive's own jars. */
@NeedsSpark
class KnownKeysTest {
    @Test
    void everyKeyIsHonouredHarmlessOrRefused() throws IOException, InterruptedException {
        Path home = Path.of(System.getProperty(SparkPeer.HOME));
        Process lister = new ProcessBuilder(
                        ChildJvm.tool("java"),
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        Files.readString(home.resolve("target/classpath.txt")),
                        home.resolve("ListKeys.java").toString())
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        List<String> keys = lister.inputReader(UTF_8).lines().toList();
        assertThat(lister.waitFor()).isZero();
        assertThat(keys)
                .hasSizeGreaterThan(1800)
                .contains("setting hive.exec.parallel", "csv header", "textfile timestamp.formats");
        assertThat(keys)
                .filteredOn(line -> {
                    String[] parts = line.split(" ", 2);
                    return (parts[0].equals("setting")
                                    ? KnownKeys.ofSetting(parts[1])
                                    : KnownKeys.ofOption(parts[0], true, parts[1]))
                            .isEmpty();
                })
                .isEmpty();
    }
}
