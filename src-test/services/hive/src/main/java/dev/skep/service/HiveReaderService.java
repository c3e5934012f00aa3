package dev.skep.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import java.util.TimeZone;

/**
 * Reads tables with Hive's own classes. Each line of input names a file of properties, as Hive hands them to a serde,
 * with some of {@link TableScan}'s. The rows go to a file whose path is the answer.
 */
public final class HiveReaderService {
    private HiveReaderService() {}

    public static void main(String[] arguments) throws Exception {
        TimeZone.setDefault(TimeZone.getTimeZone(arguments[0]));
        // Parquet 1.8 logs to the standard output.
        PrintStream answers = System.out;
        System.setOut(System.err);
        answers.println("READY");
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            Properties table = new Properties();
            try (Reader reader = Files.newBufferedReader(Path.of(line))) {
                table.load(reader);
            }
            List<String> rows;
            try {
                rows = new TableScan(table).rows();
            } catch (Exception | LinkageError e) {
                e.printStackTrace();
                rows = List.of(e.toString());
            }
            answers.println("READY " + Files.write(Path.of(line + ".rows"), rows));
        }
    }
}
