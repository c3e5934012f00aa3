package dev.skep.engine.exec;

import static dev.skep.connector.DataType.BIGINT;
import static dev.skep.connector.DataType.INT;
import static dev.skep.connector.DataType.STRING;
import static dev.skep.engine.expression.Trees.aggregate;
import static dev.skep.engine.expression.Trees.call;
import static dev.skep.engine.expression.Trees.cast;
import static dev.skep.engine.expression.Trees.column;
import static dev.skep.engine.expression.Trees.vector;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skep.connector.BatchBuilder;
import dev.skep.connector.BatchReader;
import dev.skep.connector.DataType;
import dev.skep.connector.DataType.DecimalType;
import dev.skep.connector.Field;
import dev.skep.connector.Filter;
import dev.skep.connector.RowBatch;
import dev.skep.connector.Scan;
import dev.skep.connector.ScanRequest;
import dev.skep.connector.Table;
import dev.skep.engine.error.Cancellation;
import dev.skep.engine.exec.planner.PhysicalPlanner;
import dev.skep.engine.expression.Expression;
import dev.skep.engine.expression.Expression.ColumnRef;
import dev.skep.engine.memory.MemoryBudget;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.plan.Plan.AggregateCall;
import dev.skep.engine.plan.Plan.SortKey;
import dev.skep.engine.vector.Batch;
import dev.skep.engine.vector.RowBuffer;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Operators give what Java's collections give. */
class OperatorsTest {
    private static final ColumnRef KEY = column(0, INT);
    private static final ColumnRef WORD = column(1, STRING);
    private static final ColumnRef ID = column(2, BIGINT);
    private static final List<ColumnRef> COLUMNS = List.of(KEY, WORD, ID);

    private final Random random = new Random(25);
    private final TaskPool pool = new TaskPool(3);
    private final MemoryBudget memory = new MemoryBudget(1 << 30);
    private final List<List<Object>> rows = new ArrayList<>();

    @AfterEach
    void allMemoryIsGivenBack() {
        pool.close();
        assertThat(memory.used()).isZero();
    }

    @ParameterizedTest
    @ValueSource(ints = {7, 1_000_000})
    void aggregates(int keys) {
        Expression even = call("=", call("%", ID, 2), 0);
        Plan plan = grouped(
                table(5, keys == 7 ? 3000 : 16_000, keys),
                List.of(KEY),
                aggregate("count", false, null),
                aggregate("sum", false, even, ID),
                aggregate("count", true, null, WORD),
                aggregate("max", false, null, WORD),
                aggregate("first", false, null, WORD),
                aggregate("last", false, null, ID),
                aggregate("avg", false, null, ID),
                aggregate("collect_set", false, null, WORD));
        Map<Object, List<List<Object>>> groups = new HashMap<>();
        rows.forEach(row ->
                groups.computeIfAbsent(row.get(0), key -> new ArrayList<>()).add(row));
        List<List<Object>> results = run(plan);
        assertThat(results).hasSize(groups.size());
        for (List<Object> result : results) {
            List<List<Object>> group = groups.remove(result.get(0));
            List<String> words = group.stream()
                    .map(row -> (String) row.get(1))
                    .filter(Objects::nonNull)
                    .distinct()
                    .toList();
            List<Long> ids = group.stream().map(row -> (Long) row.get(2)).toList();
            assertThat(result)
                    .isEqualTo(Arrays.asList(
                            result.get(0),
                            (long) group.size(),
                            ids.stream()
                                    .filter(id -> id % 2 == 0)
                                    .reduce(Long::sum)
                                    .orElse(null),
                            (long) words.size(),
                            words.stream().max(Comparator.naturalOrder()).orElse(null),
                            group.get(0).get(1),
                            ids.get(ids.size() - 1),
                            ids.stream().mapToLong(id -> id).average().orElseThrow(),
                            words));
        }
    }

    @Test
    void anAggregateWithoutKeysHasARowForNoInput() {
        assertThat(run(grouped(
                        table(0, 0, 1), List.of(), aggregate("count", false, null), aggregate("sum", false, null, ID))))
                .containsExactly(Arrays.asList(0L, null));
        assertThat(run(grouped(table(2, 0, 1), List.of(KEY)))).isEmpty();
    }

    @Test
    void exactSumsRoundAndOverflow() {
        Plan three = new Plan.Range(ID, 0, 3, 1, 2);
        Expression square = cast(call("*", ID, ID), new DecimalType(30, 1));
        assertThat(run(grouped(
                        three,
                        List.of(),
                        aggregate("avg", false, null, call("negative", square)),
                        aggregate("sum", false, null, square))))
                .containsExactly(List.of(new BigDecimal("-1.66667"), new BigDecimal("5.0")));
        assertThatThrownBy(() -> run(grouped(three, List.of(), aggregate("sum", false, null, Long.MAX_VALUE))))
                .hasMessageContaining("ARITHMETIC_OVERFLOW");
    }

    @ParameterizedTest
    @ValueSource(longs = {0, 10, 5000, Long.MAX_VALUE})
    void sortsStablyUnderAnyLimit(long count) {
        Plan sort = new Plan.Sort(
                table(4, 12_000, 50),
                List.of(new SortKey(WORD, true, false), new SortKey(call("negative", KEY), false, true)),
                true);
        rows.sort(Comparator.comparing(
                        (List<Object> row) -> (String) row.get(1), Comparator.nullsLast(Comparator.reverseOrder()))
                .thenComparing(row -> (Integer) row.get(0), Comparator.nullsFirst(Comparator.reverseOrder())));
        assertThat(run(new Plan.Limit(sort, 3, count)))
                .isEqualTo(rows.stream().skip(3).limit(count).toList());
    }

    @Test
    void sortByOrdersEachTaskApart() {
        Plan halves = new Plan.Repartition(new Plan.Range(ID, 0, 6, 1, 6), List.of(), 2, true);
        assertThat(run(new Plan.Sort(halves, List.of(new SortKey(ID, true, false)), false)))
                .extracting(row -> row.get(0))
                .containsExactly(2L, 1L, 0L, 5L, 4L, 3L);
    }

    @Test
    void aLimitStopsItsInput() {
        Plan endless = new Plan.Where(
                new Plan.Range(ID, Long.MAX_VALUE, Long.MIN_VALUE, -1, 1), call("=", call("%", ID, 2), 0));
        Plan distances = new Plan.Project(endless, List.of(call("-", Long.MAX_VALUE, ID)), List.of(column(3, BIGINT)));
        assertThat(run(new Plan.Limit(distances, 5000, 2))).containsExactly(List.of(10_001L), List.of(10_003L));
    }

    @Test
    void aScanStartsLatePassesFiltersAndCloses() {
        List<ScanRequest> requests = new ArrayList<>();
        AtomicInteger open = new AtomicInteger();
        Table table = new Table() {
            @Override
            public List<Field> columns() {
                return List.of(new Field(KEY.name(), INT));
            }

            @Override
            public Scan newScan(ScanRequest request) {
                requests.add(request);
                return () -> List.of(builder -> endlessReader(builder, open));
            }
        };
        ResultStream results = stream(new Plan.TableScan("t", table, List.of(KEY), List.of(call("<", 1, KEY))));
        assertThat(requests).isEmpty();
        assertThat(results.next().row(0)).containsExactly(7);
        assertThat(open).hasValue(1);
        results.close();
        assertThat(open).hasValue(0);
        List<Filter> filters = requests.get(0).filters();
        assertThat(filters.get(0)).isEqualTo(new Filter.Comparison(KEY.name(), Filter.Operator.GREATER, 1));
        assertThat(((Filter.Computed) filters.get(1))
                        .matchingRows()
                        .apply(new Batch(List.of(vector(INT, 1, 2, null)), 3)))
                .hasToString("{1}");
    }

    @Test
    void aWidenedColumnGetsASimpleFilterOnlyForValuesOfItsType() {
        assertThat(ScanFilters.of(
                        List.of(call("<", KEY, 5L), call("<", KEY, new BigDecimal("5.5")), call("<", KEY, 1L << 40))))
                .filteredOn(Filter.Comparison.class::isInstance)
                .containsExactly(new Filter.Comparison(KEY.name(), Filter.Operator.LESS, 5));
    }

    private static BatchReader endlessReader(BatchBuilder builder, AtomicInteger open) {
        open.incrementAndGet();
        return new BatchReader() {
            @Override
            public RowBatch next() {
                builder.addRow(List.of(7));
                return builder.build();
            }

            @Override
            public void close() {
                open.decrementAndGet();
            }
        };
    }

    /** Random rows, which {@link #rows} gets too. */
    private Plan table(int slices, int rowsPerSlice, int keys) {
        List<Plan> parts = new ArrayList<>();
        for (int slice = 0; slice < slices; slice++) {
            RowBuffer buffer = new RowBuffer(List.of(INT, STRING, BIGINT));
            List<Batch> batches = new ArrayList<>();
            for (int i = 0; i < rowsPerSlice; i++) {
                String word = random.nextInt(9) == 0 ? null : "prefix-" + random.nextInt(40);
                rows.add(
                        Arrays.asList(random.nextInt(20) == 0 ? null : random.nextInt(keys), word, (long) rows.size()));
                buffer.addRow(rows.get(rows.size() - 1));
                if (buffer.size() == 1000) {
                    batches.add(buffer.build().copy());
                }
            }
            parts.add(new Plan.Rows(COLUMNS, batches));
        }
        return new Plan.Union(parts, COLUMNS);
    }

    private static Plan grouped(Plan input, List<Expression> keys, AggregateCall... calls) {
        List<DataType> types = Stream.concat(
                        keys.stream().map(Expression::type),
                        Arrays.stream(calls).map(call -> call.function().type()))
                .toList();
        return new Plan.Aggregate(
                input,
                keys,
                List.of(calls),
                IntStream.range(0, types.size())
                        .mapToObj(i -> column(10 + i, types.get(i)))
                        .toList());
    }

    private ResultStream stream(Plan plan) {
        return new ResultStream(PhysicalPlanner.plan(plan), new Execution(pool, memory, Cancellation.withoutTimeout()));
    }

    private List<List<Object>> run(Plan plan) {
        List<List<Object>> all = new ArrayList<>();
        Streams.drain(
                () -> stream(plan),
                batch -> IntStream.range(0, batch.size()).mapToObj(batch::row).forEach(all::add));
        return all;
    }
}
