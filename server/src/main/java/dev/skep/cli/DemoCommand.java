package dev.skep.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skep.engine.error.Condition;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Runs a sample job. The job drops its tables first, so it never runs in a warehouse that the user names. */
@Command(
        name = "demo",
        description =
                "Loads a CSV file into a partitioned table, overwrites a partition, and shows the result and the files.")
@SuppressWarnings("NullAway.Init")
final class DemoCommand implements Callable<Integer> {
    private static final String WAREHOUSE = "demo-warehouse";

    @Spec
    private CommandSpec spec;

    @Parameters(
            arity = "0..1",
            paramLabel = "DIRECTORY",
            description = "Where to make " + WAREHOUSE + ". The default is the current directory.")
    private Path directory = Path.of("");

    @Override
    public Integer call() throws IOException {
        Path warehouse = directory.resolve(WAREHOUSE);
        if (warehouse.toString().contains(";")) {
            throw Condition.INVALID_CONF_VALUE.error(
                    "A ';' ends the path of a warehouse, and " + directory + " has one. Name another directory.");
        }
        Path csv = warehouse.resolve("sales.csv").toAbsolutePath();
        try {
            Files.createDirectories(warehouse);
            Files.write(csv, resource("sales.csv"));
        } catch (IOException e) {
            throw Condition.io("write", csv, e);
        }
        PrintWriter out = spec.commandLine().getOut();
        int status = Main.run(
                out,
                spec.commandLine().getErr(),
                "sql",
                warehouse.toString(),
                "--verbose=" + Main.isVerbose(spec.commandLine()),
                "--define=csv=" + csv.toString().replace("\\", "\\\\").replace("'", "\\'"),
                "-e",
                new String(resource("sales.sql"), UTF_8));
        if (status == 0) {
            Path table = warehouse.resolve("sales");
            out.println(table);
            printTree(table, "  ", out);
        }
        return status;
    }

    private static void printTree(Path directory, String indent, PrintWriter out) throws IOException {
        try (Stream<Path> entries = Files.list(directory)) {
            for (Path entry : entries.sorted().toList()) {
                String name = entry.getFileName().toString();
                if (!name.startsWith(".")) {
                    out.println(indent + name);
                    if (Files.isDirectory(entry)) {
                        printTree(entry, indent + "  ", out);
                    }
                }
            }
        }
    }

    private static byte[] resource(String name) throws IOException {
        try (InputStream in = Objects.requireNonNull(DemoCommand.class.getResourceAsStream("demo/" + name))) {
            return in.readAllBytes();
        }
    }
}
