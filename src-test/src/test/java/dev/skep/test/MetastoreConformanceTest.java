package dev.skep.test;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** With a metastore of the oldest or the newest kind as its catalog, Skep gives the results that Spark gave. */
@NeedsServices
class MetastoreConformanceTest {
    /** Another folder of scripts can be named by this property. */
    private static final String FOLDER = System.getProperty("skep.metastoreScripts", "insert");

    private static Service newest;

    @BeforeAll
    static void start() {
        newest = Metastores.version4();
    }

    @AfterAll
    static void stop() {
        newest.close();
    }

    @TestFactory
    Stream<DynamicTest> onVersion2(@TempDir Path temp) throws IOException {
        return scripts(Metastores.shared(), temp);
    }

    @TestFactory
    Stream<DynamicTest> onVersion4(@TempDir Path temp) throws IOException {
        return scripts(newest, temp);
    }

    private static Stream<DynamicTest> scripts(Service metastore, Path temp) throws IOException {
        return ConformanceTest.eachScript(ConformanceTest.SCRIPTS.resolve(FOLDER), script -> {
            Path directory = Files.createTempDirectory(temp, "warehouse");
            try (Warehouse skep = new Warehouse(directory, directory + ";sync=false;metastore=" + metastore.address)) {
                List<List<String>> databases = skep.run("SHOW DATABASES");
                try {
                    new ConformanceScript(skep).check(script);
                } finally {
                    for (List<String> database : skep.run("SHOW DATABASES")) {
                        if (!databases.contains(database)) {
                            skep.run("DROP DATABASE " + database.get(0) + " CASCADE");
                        }
                    }
                }
            }
        });
    }
}
