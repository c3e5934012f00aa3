package dev.skep.test;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Writers in other processes and class loaders, with the operating system's real locks and a real kill. */
public class ProcessesTest {
    private static final int PARTITIONS = 10;

    @TempDir
    private Path directory;

    /** A child's main: overwrites the table with one generation after another, and prints each that it committed. */
    public static void main(String[] arguments) throws SQLException {
        try (Warehouse skep = new Warehouse(Path.of(arguments[0]))) {
            for (int generation = 1; generation < 100_000; generation++) {
                skep.run(insert("OVERWRITE", generation));
                System.out.println(generation);
            }
        }
    }

    @Test
    void readersSeeWholeGenerationsWhileAProcessWritesAndAfterItIsKilled() throws Exception {
        Random random = new Random(3);
        try (Warehouse skep = create()) {
            for (int round = 0; round < 3; round++) {
                Process child = startWriter();
                BufferedReader acknowledged = child.inputReader();
                try {
                    assertThat(acknowledged.readLine()).isEqualTo("1");
                    for (int read = random.nextInt(40); read >= 0; read--) {
                        generation(skep);
                    }
                } finally {
                    child.toHandle().destroyForcibly();
                    child.waitFor();
                }
                int last =
                        acknowledged.lines().mapToInt(Integer::parseInt).max().orElse(1);

                assertThat(generation(skep)).isBetween(last, last + 1);
                assertThat(skep.dataFiles("t")).hasSize(PARTITIONS);
                skep.run("TRUNCATE TABLE t");
                assertThat(directory.resolve("t").toFile().list()).noneMatch(name -> name.startsWith(".hive-staging"));
            }
        }
    }

    /** Had the second loader's look at the lease dropped its lock, the other process would sweep the staging. */
    @Test
    void anotherClassLoaderAndAnotherProcessRespectALease() throws Exception {
        try (Warehouse skep = create();
                URLClassLoader loader = newLoader();
                Connection other = connect(loader);
                Statement statement = other.createStatement()) {
            skep.connection.setAutoCommit(false);
            skep.run("INSERT OVERWRITE t PARTITION (p = -1) VALUES (-1)");
            statement.execute(insert("INTO", 0));
            Process child = startWriter();
            try {
                assertThat(child.inputReader().readLine()).isEqualTo("1");
                skep.connection.commit();
            } finally {
                child.destroyForcibly().waitFor();
            }

            assertThat(skep.run("SELECT n FROM t WHERE p = -1")).containsExactly(List.of("-1"));
        }
    }

    @Test
    void appendsFromTwoClassLoadersAllLand() throws Exception {
        ExecutorService threads = Executors.newFixedThreadPool(2);
        try (Warehouse skep = create();
                URLClassLoader loader = newLoader();
                Connection other = connect(loader)) {
            List<Callable<Boolean>> writers = Stream.of(skep.connection, other)
                    .<Callable<Boolean>>map(connection -> () -> {
                        for (int round = 0; round < 20; round++) {
                            connection.createStatement().execute(insert("INTO", round));
                        }
                        return true;
                    })
                    .toList();
            for (Future<Boolean> done : threads.invokeAll(writers)) {
                done.get();
            }

            assertThat(skep.run("SELECT count(*) FROM t")).containsExactly(List.of("" + 2 * 20 * PARTITIONS));
        } finally {
            threads.shutdown();
        }
    }

    private Warehouse create() throws SQLException {
        Warehouse skep = new Warehouse(directory);
        skep.run("CREATE TABLE t (n INT) PARTITIONED BY (p INT) STORED AS PARQUET");
        return skep;
    }

    private static String insert(String mode, int generation) {
        return "INSERT " + mode + " t SELECT " + generation + ", id FROM range(" + PARTITIONS + ")";
    }

    private static int generation(Warehouse skep) throws SQLException {
        List<List<String>> rows = skep.run("SELECT n FROM t");
        assertThat(rows).hasSize(PARTITIONS).containsOnly(rows.get(0));
        return Integer.parseInt(rows.get(0).get(0));
    }

    private Process startWriter() throws IOException {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        return new ProcessBuilder(
                        java,
                        "-cp",
                        System.getProperty("java.class.path"),
                        getClass().getName(),
                        directory.toString())
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
    }

    private static URLClassLoader newLoader() throws IOException {
        List<URL> jars = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            jars.add(Path.of(entry).toUri().toURL());
        }
        return new URLClassLoader(jars.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
    }

    private Connection connect(ClassLoader loader) throws Exception {
        Driver driver = loader.loadClass("dev.skep.jdbc.SkepDriver")
                .asSubclass(Driver.class)
                .getConstructor()
                .newInstance();
        return driver.connect("jdbc:skep:" + directory, new Properties());
    }
}
