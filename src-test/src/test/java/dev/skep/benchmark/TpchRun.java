package dev.skep.benchmark;

import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** One TPC-H query's best time, and its result's values, row after row. */
public record TpchRun(double seconds, List<String> values) {
    public static final int QUERIES = 22;

    /** Spark's rules round a decimal quotient to six places, where DuckDB gives a double. */
    private static final double TOLERANCE = 1e-6;

    /** Runs the statements that define the tables, and then each query so many times. */
    public static List<TpchRun> all(Connection connection, List<String> tables, int rounds)
            throws IOException, SQLException {
        List<TpchRun> runs = new ArrayList<>();
        try (Statement statement = connection.createStatement()) {
            for (String definition : tables) {
                statement.execute(definition);
            }
            for (int number = 1; number <= QUERIES; number++) {
                List<String> query = TpchData.query(number);
                for (String view : query.subList(0, query.size() - 1)) {
                    statement.execute(view);
                }
                List<TpchRun> tries = new ArrayList<>();
                for (int round = 0; round < rounds; round++) {
                    tries.add(run(statement, query.get(query.size() - 1)));
                }
                runs.add(Collections.min(tries, Comparator.comparingDouble(TpchRun::seconds)));
            }
        }
        return runs;
    }

    public boolean hasRowsOf(TpchRun other) {
        return values.size() == other.values.size()
                && IntStream.range(0, values.size()).allMatch(i -> same(values.get(i), other.values.get(i)));
    }

    String format() {
        return seconds + "\t" + String.join("\t", values);
    }

    static TpchRun parse(String line) {
        List<String> parts = List.of(line.split("\t", -1));
        return new TpchRun(Double.parseDouble(parts.get(0)), parts.subList(1, parts.size()));
    }

    private static TpchRun run(Statement statement, String sql) throws SQLException {
        List<String> values = new ArrayList<>();
        long start = System.nanoTime();
        try (ResultSet result = statement.executeQuery(sql)) {
            int columns = result.getMetaData().getColumnCount();
            while (result.next()) {
                for (int column = 1; column <= columns; column++) {
                    values.add(String.valueOf(result.getString(column)));
                }
            }
        }
        return new TpchRun((System.nanoTime() - start) / 1e9, values);
    }

    private static boolean same(String mine, String theirs) {
        boolean fractions = mine.matches("-?\\d+\\.\\d+(E\\d+)?") && theirs.matches("-?\\d+\\.\\d+(E\\d+)?");
        return fractions
                ? Math.abs(Double.parseDouble(mine) - Double.parseDouble(theirs)) <= TOLERANCE
                : mine.equals(theirs);
    }
}
