package dev.skep.engine.exec.exchange;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.connector.DataType;
import dev.skep.connector.Field;
import dev.skep.engine.error.Cancellation;
import dev.skep.engine.exec.Execution;
import dev.skep.engine.exec.PhysicalPlan.Slice;
import dev.skep.engine.exec.TaskPool;
import dev.skep.engine.memory.MemoryBudget;
import dev.skep.engine.vector.Batch;
import dev.skep.engine.vector.BatchStream;
import dev.skep.engine.vector.ConstantVector;
import dev.skep.engine.vector.DictionaryVector;
import dev.skep.engine.vector.FlatVector;
import dev.skep.engine.vector.Vector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GroupedRowsTest {
    private static final DataType WIDE = new DataType.DecimalType(38, 0);
    private static final List<DataType> TYPES = List.of(
            DataType.BIGINT,
            DataType.INT,
            DataType.STRING,
            DataType.DOUBLE,
            WIDE,
            new DataType.MapType(
                    DataType.INT,
                    new DataType.ArrayType(new DataType.StructType(List.of(new Field("s", DataType.STRING))))));

    /** The small budget makes every run spill; a group of more than one byte is split among slices. */
    @ParameterizedTest
    @CsvSource({"1, 3, 1000000000, 1000000000", "2, 700, 100000, 1000000000", "3, 2, 100000, 1"})
    void givesEachGroupItsRowsInOrder(long seed, int groups, long budget, long splitBytes) {
        Random random = new Random(seed);
        List<List<Batch>> input = Stream.generate(() ->
                        Stream.generate(() -> batch(random, groups)).limit(12).toList())
                .limit(3)
                .toList();
        MemoryBudget memory = new MemoryBudget(budget);
        List<Batch> output = new ArrayList<>();

        try (TaskPool pool = new TaskPool(2);
                GroupedRows rows = new GroupedRows(TYPES, List.of(1), memory)) {
            Execution execution = new Execution(pool, memory, Cancellation.withoutTimeout());
            rows.addAll(
                    input.stream()
                            .<Slice>map(batches -> () -> BatchStream.of(batches))
                            .toList(),
                    GroupedRows.KeyCheck.NONE,
                    execution);
            for (Slice slice : rows.balancedSlices(new Splitting(splitBytes, false), execution)) {
                BatchStream stream = slice.open();
                for (Batch batch = stream.next(); batch != null; batch = stream.next()) {
                    assertThat(batch.column(1)).isInstanceOf(ConstantVector.class);
                    output.add(batch.copy());
                }
            }
        }

        assertThat(byGroup(output.stream())).isEqualTo(byGroup(input.stream().flatMap(List::stream)));
        assertThat(memory.used()).isZero();
    }

    private static Map<String, List<String>> byGroup(Stream<Batch> batches) {
        return batches.flatMap(batch -> IntStream.range(0, batch.size()).mapToObj(batch::row))
                .collect(Collectors.groupingBy(
                        row -> String.valueOf(row.get(1)), Collectors.mapping(String::valueOf, Collectors.toList())));
    }

    private static Batch batch(Random random, int groups) {
        int size = 1 + random.nextInt(3000);
        int shift = random.nextInt(Long.SIZE);
        List<Supplier<Object>> values = List.of(
                () -> random.nextLong() >> shift,
                () -> random.nextInt(groups),
                () -> "é".repeat(random.nextInt(20)),
                random::nextGaussian,
                () -> new BigDecimal(new BigInteger(shift + 60, random).negate()),
                () -> Map.of(
                        random.nextInt(),
                        Collections.nCopies(random.nextInt(3), random.nextBoolean() ? null : List.of("s" + shift))));
        List<Vector> columns = new ArrayList<>();
        for (int i = 0; i < TYPES.size(); i++) {
            Supplier<Object> value = values.get(i);
            double nulls = random.nextBoolean() ? 0 : random.nextDouble();
            FlatVector flat = Vector.of(
                    TYPES.get(i),
                    Stream.generate(() -> random.nextDouble() < nulls ? null : value.get())
                            .limit(size)
                            .toList());
            FlatVector dictionary =
                    Vector.of(TYPES.get(i), Stream.generate(value).limit(9).toList());
            columns.add(
                    random.nextInt(3) == 0
                            ? flat
                            : new DictionaryVector(
                                    dictionary, size, random.ints(size, 0, 9).toArray(), flat.nulls()));
        }
        return new Batch(columns, size);
    }
}
