package dev.skep.test;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Seeded random expressions and queries give Spark's rows and types. Set {@code skep.seed} to try others. */
@NeedsSpark
class DifferentialTest {
    private static final long SEED = Long.getLong("skep.seed", 1);

    @TempDir
    private Path directory;

    @Test
    void expressionsAgree(SparkPeer spark) throws Exception {
        compare(spark, 60, RandomQueries::expressions);
    }

    @Test
    @Tag("slow")
    void queriesAgree(SparkPeer spark) throws Exception {
        compare(spark, 100, RandomQueries::query);
    }

    private void compare(SparkPeer spark, int count, Function<RandomQueries, String> kind) throws Exception {
        Random random = new Random(SEED);
        RandomQueries queries = new RandomQueries(random);
        List<String> differences = new ArrayList<>();
        int compared = 0;
        try (Warehouse skep = new Warehouse(directory)) {
            for (String table : List.of("l", "r")) {
                skep.run("CREATE TABLE " + table
                        + " (id INT, i INT, j BIGINT, n DECIMAL(9,2), f DOUBLE, s STRING, d DATE, b BOOLEAN)");
                skep.run("INSERT INTO " + table + " VALUES " + rows(random));
                spark.run("CREATE OR REPLACE TEMPORARY VIEW " + table + " AS SELECT * FROM parquet.`"
                        + directory.resolve(table) + "`");
            }
            for (int i = 0; i < count; i++) {
                String sql = kind.apply(queries);
                Optional<SparkPeer.Result> expected = ask(spark, sql);
                compared += expected.isPresent() ? 1 : 0;
                expected.flatMap(result -> difference(skep, sql, result))
                        .ifPresent(found -> differences.add(sql + "\n  " + found + "\n"));
            }
        }
        assertThat(differences).isEmpty();
        assertThat(compared).as("the queries that Spark took").isGreaterThan(count * 3 / 4);
    }

    /** Spark refuses some correlated subqueries that Skep runs. */
    private static Optional<SparkPeer.Result> ask(SparkPeer spark, String sql) throws IOException {
        try {
            return Optional.of(spark.run(sql));
        } catch (SQLException e) {
            return Optional.empty();
        }
    }

    private static Optional<String> difference(Warehouse skep, String sql, SparkPeer.Result expected) {
        try {
            List<String> types = skep.run("DESCRIBE QUERY " + sql).stream()
                    .map(column -> column.get(1))
                    .toList();
            if (!types.equals(expected.types())) {
                return Optional.of("Skep " + types + "\n  Spark " + expected.types());
            }
            List<String> extra =
                    new ArrayList<>(skep.run(sql).stream().map(List::toString).toList());
            List<String> missing = expected.rows().stream()
                    .map(List::toString)
                    .filter(row -> !extra.remove(row))
                    .toList();
            return extra.isEmpty() && missing.isEmpty()
                    ? Optional.empty()
                    : Optional.of("Skep " + extra.stream().limit(2).toList() + "\n  Spark "
                            + missing.stream().limit(2).toList());
        } catch (SQLException e) {
            return Optional.of(e.getMessage());
        }
    }

    private static String rows(Random random) {
        List<Supplier<String>> columns = List.of(
                () -> "" + (random.nextInt(7) - 2),
                () -> "" + random.nextInt(5),
                () -> BigDecimal.valueOf(
                                random.nextBoolean() ? 100 * random.nextInt(4) : random.nextInt(20_000) - 9000, 2)
                        .toString(),
                () -> (random.nextInt(400) - 200) / 16.0 + "D",
                () -> List.of("''", "'a'", "'ab c'", "' 12'", "'Bärbel a'", "'7'", "'aab'")
                        .get(random.nextInt(7)),
                () -> "DATE '" + LocalDate.of(2023, 12, 20).plusDays(random.nextInt(500)) + "'",
                () -> "" + random.nextBoolean());
        return IntStream.range(0, 30)
                .mapToObj(id -> columns.stream()
                        .map(column -> random.nextInt(6) == 0 ? "NULL" : column.get())
                        .collect(Collectors.joining(", ", "(" + id + ", ", ")")))
                .collect(Collectors.joining(", "));
    }
}
