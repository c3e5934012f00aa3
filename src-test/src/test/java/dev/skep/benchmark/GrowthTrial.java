package dev.skep.benchmark;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The main class of a JVM that times small statements on a table that has grown, or one long statement. */
public final class GrowthTrial {
    private static final int SAMPLES = 200;
    private static final int FEW_PARTITIONS = 100;
    private static final int MANY_PARTITIONS = 100_000;
    private static final int INSERTS = 10_000;
    private static final int VALUES_ROWS = 100_000;

    private final Statement statement;

    private GrowthTrial(Statement statement) {
        this.statement = statement;
    }

    /** Takes the engine, the trial and a directory. */
    public static void main(String[] arguments) throws SQLException {
        boolean skep = arguments[0].equals("Skep");
        Path directory = Path.of(arguments[2]);
        try (Connection connection = skep ? Trial.skep(directory) : DuckDbContender.connect();
                Statement statement = connection.createStatement()) {
            GrowthTrial trial = new GrowthTrial(statement);
            List<Double> seconds = switch (arguments[1]) {
                case "partitions" -> trial.partitions();
                case "history" -> trial.history();
                default -> List.of(trial.values(skep, directory));
            };
            seconds.forEach(time -> System.out.println(Trial.REPORT + time));
        }
    }

    /** An INSERT and a query with few partitions, then with many. The first pass only warms the JVM. */
    private List<Double> partitions() throws SQLException {
        List<Integer> sizes = List.of(FEW_PARTITIONS, MANY_PARTITIONS);
        for (int size : sizes) {
            statement.execute("CREATE TABLE t" + size
                    + " USING parquet PARTITIONED BY (p) AS SELECT id, int(id) AS p FROM range(" + size + ")");
        }
        List<Double> seconds = new ArrayList<>();
        for (int pass = 0; pass < 2; pass++) {
            seconds.clear();
            for (int size : sizes) {
                seconds.add(median(i -> "INSERT INTO t" + size + " VALUES (1, " + i % FEW_PARTITIONS + ")"));
                seconds.add(median(i -> "SELECT sum(id) FROM t" + size + " WHERE p = " + i % FEW_PARTITIONS));
            }
        }
        return seconds;
    }

    /** The inserts around one table's 100th and another's 10,000th, in turn, so that both meet the same JVM and disk. */
    private List<Double> history() throws SQLException {
        statement.execute("CREATE TABLE old (id INT) USING parquet");
        statement.execute("CREATE TABLE young (id INT) USING parquet");
        for (int i = 0; i < INSERTS - SAMPLES / 2; i++) {
            statement.execute("INSERT INTO old VALUES (" + i + ")");
        }
        double[] early = new double[SAMPLES];
        double[] late = new double[SAMPLES];
        for (int i = 0; i < SAMPLES; i++) {
            early[i] = time("INSERT INTO young VALUES (" + i + ")");
            late[i] = time("INSERT INTO old VALUES (" + i + ")");
        }
        return List.of(median(early), median(late));
    }

    private double values(boolean skep, Path directory) throws SQLException {
        String rows = IntStream.range(0, VALUES_ROWS)
                .mapToObj(row -> "(" + row + ", '" + Workload.batchName(row) + "', " + Workload.batchAmount(row)
                        + ", DATE '2024-01-1" + row % 10 + "')")
                .collect(Collectors.joining(", ", "VALUES ", ""));
        double best = Double.MAX_VALUE;
        for (int round = 0; round < Benchmark.ROUNDS; round++) {
            statement.execute("CREATE TABLE v" + round + " (id BIGINT, name STRING, amount DECIMAL(12,2), day DATE)");
            best = Math.min(
                    best,
                    time(
                            skep
                                    ? "INSERT INTO v" + round + " " + rows
                                    : "COPY (" + rows + ") TO '" + directory.resolve(round + ".parquet") + "'"));
        }
        return best;
    }

    private double median(IntFunction<String> sql) throws SQLException {
        double[] seconds = new double[SAMPLES];
        for (int i = 0; i < SAMPLES; i++) {
            seconds[i] = time(sql.apply(i));
        }
        return median(seconds);
    }

    private static double median(double[] seconds) {
        Arrays.sort(seconds);
        return seconds[SAMPLES / 2];
    }

    private double time(String sql) throws SQLException {
        long start = System.nanoTime();
        if (statement.execute(sql)) {
            try (ResultSet rows = statement.getResultSet()) {
                rows.next();
            }
        }
        return (System.nanoTime() - start) / 1e9;
    }
}
