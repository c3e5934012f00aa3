package dev.skep.test;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.test.RandomTypes.ColumnType;
import dev.skep.test.RandomTypes.Value;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random tables keep their values from Skep to DuckDB and back. Even seeds bind a batch; odd ones write nested literals. */
class RoundTripTest {
    private static final List<String> CODECS = List.of("snappy", "zstd", "gzip", "uncompressed");

    static IntStream seeds() {
        return IntStream.range(0, 16);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void valuesSurvive(int seed, @TempDir Path directory) throws SQLException {
        Random random = new Random(seed);
        RandomTypes draw = new RandomTypes(random);
        boolean batch = seed % 2 == 0;
        String codec = CODECS.get(seed / 2 % CODECS.size());
        List<ColumnType> types = new ArrayList<>(draw.scalars());
        if (!batch) {
            random.ints(4, 1, 4).forEach(depth -> types.add(draw.nested(depth)));
        }
        Collections.shuffle(types, random);
        types.add(draw.partitionText());
        String partition = "c" + (types.size() - 1);
        List<Value> partitions = Stream.generate(() -> draw.valueOrNull(draw.partitionText()))
                .limit(4)
                .toList();
        List<List<Value>> rows = IntStream.range(0, 25)
                .mapToObj(row -> Stream.concat(
                                types.stream().limit(types.size() - 1L).map(draw::valueOrNull),
                                Stream.of(partitions.get(row % 4)))
                        .toList())
                .toList();
        Path table = directory.resolve("t");
        Path duckFile = directory.resolve("duck.parquet");

        try (Warehouse skep = new Warehouse(directory);
                Database duck = Database.duckDb()) {
            skep.run("CREATE TABLE t (%s) USING parquet OPTIONS (compression '%s') PARTITIONED BY (%s) LOCATION '%s'"
                    .formatted(columns(types, ColumnType::skep), codec, partition, table));
            if (batch) {
                insertBatch(skep, rows);
            } else {
                skep.run(insert(rows, Value::skep));
            }
            duck.run("CREATE TABLE t (" + columns(types, ColumnType::duck) + ")");
            duck.run(insert(rows, Value::duck));

            String files = "'" + table + "/*/*.parquet'";
            assertThat(duck.difference(
                            "FROM t", "FROM read_parquet(%s, hive_types = {%s: VARCHAR})".formatted(files, partition)))
                    .isEmpty();
            assertThat(duck.run("SELECT DISTINCT lower(compression) FROM parquet_metadata(" + files + ")"))
                    .containsExactly(List.of(codec));

            duck.run("COPY t TO '%s' (COMPRESSION %s)".formatted(duckFile, codec));
            assertThat(skep.run("SELECT * FROM parquet.`" + duckFile + "`"))
                    .containsExactlyInAnyOrderElementsOf(skep.run("SELECT * FROM t"));
        }
    }

    private static String columns(List<ColumnType> types, Function<ColumnType, String> dialect) {
        return IntStream.range(0, types.size())
                .mapToObj(i -> "c" + i + " " + dialect.apply(types.get(i)))
                .collect(Collectors.joining(", "));
    }

    private static String insert(List<List<Value>> rows, Function<Value, String> dialect) {
        return rows.stream()
                .map(row -> row.stream().map(dialect).collect(Collectors.joining(", ", "(", ")")))
                .collect(Collectors.joining(", ", "INSERT INTO t VALUES ", ""));
    }

    private static void insertBatch(Warehouse skep, List<List<Value>> rows) throws SQLException {
        try (PreparedStatement insert = skep.connection.prepareStatement(insert(rows.subList(0, 1), value -> "?"))) {
            for (List<Value> row : rows) {
                for (int i = 0; i < row.size(); i++) {
                    insert.setObject(i + 1, row.get(i).parameter());
                }
                insert.addBatch();
            }
            insert.executeBatch();
        }
    }
}
