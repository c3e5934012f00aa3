package dev.skep.test;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.engine.config.KnownKeys;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every key in Spark's and Hive's own jars is honoured, harmless or refused. */
@NeedsServices
class KnownKeysTest {
    @Test
    void sparksKeysHaveAClass() throws Exception {
        Path spark = Path.of(System.getProperty(SparkPeer.HOME));
        assertThat(keys(spark.resolve("SparkKeys.java"), spark))
                .contains("setting spark.sql.caseSensitive", "csv header")
                .allMatch(KnownKeysTest::hasClass);
    }

    @ParameterizedTest
    @ValueSource(strings = {"2", "3", "4"})
    void hivesKeysHaveAClass(String version) throws Exception {
        Path services = Path.of(System.getProperty(Service.HOME));
        assertThat(keys(services.resolve("HiveKeys.java"), services.resolve("hive/" + version)))
                .contains("setting hive.exec.parallel", "textfile timestamp.formats")
                .allMatch(KnownKeysTest::hasClass);
    }

    private static List<String> keys(Path program, Path module) throws IOException, InterruptedException {
        String classPath = Files.readString(module.resolve("target/classpath.txt"));
        Process lister = new ProcessBuilder(
                        ChildJvm.tool("java"), "-XX:TieredStopAtLevel=1", "-cp", classPath, program.toString())
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        List<String> keys = lister.inputReader(UTF_8).lines().toList();
        assertThat(lister.waitFor()).isZero();
        return keys;
    }

    private static boolean hasClass(String scopeAndKey) {
        String[] parts = scopeAndKey.split(" ", 2);
        return (parts[0].equals("setting")
                        ? KnownKeys.ofSetting(parts[1])
                        : KnownKeys.ofOption(parts[0], true, parts[1]))
                .isPresent();
    }
}
