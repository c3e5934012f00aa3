package dev.skep.test;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Random tables of every format and layout, with many row groups, give the rows that DuckDB gives, before and after random
 * changes. Each round has a seed: {@code -Dskep.rounds=500} runs long, and {@code -Dskep.seed} names the first.
 */
class RandomTablesTest {
    private static final long FIRST_SEED = Long.getLong("skep.seed", 0);
    private static final List<RandomTable.Format> FORMATS = List.of(RandomTable.Format.values());
    private static final int ROUNDS = Integer.getInteger("skep.rounds", FORMATS.size());
    private static final int CHANGES = 3;
    private static final int QUERIES_AFTER_EACH = 6;
    private static final Pattern FRACTION = Pattern.compile("-?\\d+\\.\\d+(E-?\\d+)?");

    @TempDir
    private Path directory;

    static LongStream seeds() {
        return LongStream.range(FIRST_SEED, FIRST_SEED + ROUNDS);
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void agreesWithDuckDb(long seed) throws SQLException {
        Random random = new Random(new SplittableRandom(seed).nextLong());
        RandomTable left = new RandomTable(
                "l", FORMATS.get(Math.floorMod(seed, FORMATS.size())), 3000 + random.nextInt(4000), random);
        RandomTable right =
                new RandomTable("r", FORMATS.get(random.nextInt(FORMATS.size())), 1 + random.nextInt(1500), random);
        Path warehouse = directory.resolve("warehouse");
        String settings =
                ";sync=false;threads=" + (1 + random.nextInt(4)) + (random.nextInt(3) == 0 ? ";memory=1m" : "");
        try (Warehouse skep = new Warehouse(warehouse, warehouse + settings);
                Database duck = Database.duckDb()) {
            duck.run("SET TimeZone = 'UTC'; SET threads = 1");
            String tables = left.create(skep, duck) + "\n" + right.create(skep, duck) + "\n" + settings;
            RandomStatements statements = new RandomStatements(random, duck, left, right);
            compare(skep, duck, RandomStatements.allRows(right), tables);
            for (int change = 0; change <= CHANGES; change++) {
                if (change > 0) {
                    // The queries that follow may run in the change's own transaction.
                    skep.connection.setAutoCommit(random.nextInt(3) > 0);
                    String sql = statements.change();
                    long count = update(skep, RandomStatements.forSkep(sql));
                    assertThat(sql.contains("OPTIMIZE") ? 0 : count)
                            .as(sql)
                            .isEqualTo(update(duck, RandomStatements.forDuckDb(sql)));
                }
                for (int query = 0; query < QUERIES_AFTER_EACH; query++) {
                    compare(skep, duck, statements.query(), tables);
                }
            }
            compare(skep, duck, RandomStatements.allRows(left), tables);
        }
    }

    private static long update(Database database, String sql) throws SQLException {
        try (Statement statement = database.connection.createStatement()) {
            return statement.executeUpdate(sql);
        } catch (SQLException e) {
            throw new SQLException(sql + "\n" + e.getMessage(), e);
        }
    }

    private static void compare(Database skep, Database duck, String sql, String tables) throws SQLException {
        Map<List<String>, Integer> surplus = new HashMap<>();
        tally(skep, RandomStatements.forSkep(sql), 1, surplus);
        tally(duck, RandomStatements.forDuckDb(sql), -1, surplus);
        surplus.values().removeIf(count -> count == 0);
        assertThat(surplus.entrySet().stream()
                        .sorted(Comparator.comparing(Object::toString))
                        .limit(4))
                .as("how often Skep has a row more than DuckDB, in%n%s%n%s", RandomStatements.forSkep(sql), tables)
                .isEmpty();
    }

    private static void tally(Database database, String sql, int sign, Map<List<String>, Integer> counts)
            throws SQLException {
        try {
            database.run(sql)
                    .forEach(row -> counts.merge(
                            row.stream().map(RandomTablesTest::plain).toList(), sign, Integer::sum));
        } catch (SQLException e) {
            throw new SQLException(sql + "\n" + e.getMessage(), e);
        }
    }

    /** The two give sums different scales. */
    private static String plain(String value) {
        return value != null
                        && value.indexOf('.') > 0
                        && FRACTION.matcher(value).matches()
                ? new BigDecimal(value).stripTrailingZeros().toPlainString()
                : value;
    }
}
