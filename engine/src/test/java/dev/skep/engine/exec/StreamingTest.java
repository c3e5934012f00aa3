package dev.skep.engine.exec;

import static dev.skep.connector.DataType.BIGINT;
import static dev.skep.connector.DataType.INT;
import static dev.skep.engine.expression.Trees.aggregate;
import static dev.skep.engine.expression.Trees.call;
import static dev.skep.engine.expression.Trees.column;
import static dev.skep.engine.expression.Trees.literal;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skep.connector.DataType;
import dev.skep.connector.Field;
import dev.skep.connector.Filter;
import dev.skep.connector.Scan;
import dev.skep.connector.ScanRequest;
import dev.skep.connector.Table;
import dev.skep.engine.error.Cancellation;
import dev.skep.engine.error.Condition;
import dev.skep.engine.exec.planner.PhysicalPlanner;
import dev.skep.engine.expression.Expression.ColumnRef;
import dev.skep.engine.expression.Trees;
import dev.skep.engine.memory.MemoryBudget;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.vector.Batch;
import dev.skep.engine.vector.BatchStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** How rows flow: how far ahead, through how many tasks, and after a failure. */
class StreamingTest extends PlanCase {
    private static final ColumnRef ID = column(0, BIGINT);
    private static final ColumnRef OTHER = column(1, BIGINT);

    private final MemoryBudget memory = new MemoryBudget(1 << 22);
    private final Execution execution = new Execution(pool, memory, Cancellation.withoutTimeout());

    @Test
    void resultsKeepTheirOrder() {
        assertThat(read(() -> results(new Plan.Range(ID, 0, 200_000, 1, 7))))
                .isEqualTo(
                        LongStream.range(0, 200_000).mapToObj(List::<Object>of).toList());
        assertThat(memory.used()).isZero();
    }

    @Test
    void closingStopsSlicesThatNeverGiveARow() {
        Plan endless = new Plan.Where(new Plan.Range(ID, 0, Long.MAX_VALUE, 1, 3), call("<", ID, 1L));
        try (ResultStream results = results(endless)) {
            assertThat(results.next().row(0)).containsExactly(0L);
        }
        assertThat(memory.used()).isZero();
    }

    @Test
    void anIdleClientHoldsNoThread() {
        try (ResultStream results = results(new Plan.Range(ID, 0, Long.MAX_VALUE, 1, 3))) {
            results.next();
            Semaphore arrived = new Semaphore(0);
            Semaphore leave = new Semaphore(0);
            for (int i = 1; i < pool.threads(); i++) {
                pool.runInBackground(() -> {
                    arrived.release();
                    leave.acquireUninterruptibly();
                });
            }
            arrived.acquireUninterruptibly(pool.threads() - 1);
            leave.release(pool.threads() - 1);
            assertThat(memory.used()).isBetween(1L, memory.limit());
        }
    }

    @Test
    void aStatedNumberOfTasksIsKept() {
        Plan plan = new Plan.Repartition(new Plan.Range(ID, 0, 3, 1, 1), List.of(ID), 9, false);
        try (execution) {
            List<PhysicalPlan.Slice> slices = PhysicalPlanner.plan(plan).start(execution);
            assertThat(slices).hasSize(9);
            assertThat(read(() -> Streams.concat(slices))).hasSize(3);
        }
    }

    @Test
    void blockingStagesTryAgainAfterAnIoError() {
        Plan sum = new Plan.Aggregate(
                failingOnce(), List.of(), List.of(aggregate("sum", false, null, ID)), List.of(OTHER));
        assertThat(run(sum, AMPLE)).containsExactly(List.of(7L));
        assertThat(run(new Plan.Sort(failingOnce(), List.of(new Plan.SortKey(ID, false, true)), true), AMPLE))
                .containsExactly(List.of(7L));
        Plan join = new Plan.Join(
                new Plan.Range(OTHER, 0, 9, 1, 1), failingOnce(), Plan.JoinType.INNER, call("=", OTHER, ID));
        assertThat(run(join, AMPLE)).containsExactly(List.of(7L, 7L));
    }

    @Test
    void aJoinTellsItsProbeSideTheRangeOfItsKeys() {
        List<Filter> filters = new ArrayList<>();
        Plan scan = scan(request -> {
            filters.addAll(request.filters());
            return List::of;
        });
        run(new Plan.Join(scan, new Plan.Range(OTHER, 3, 9, 2, 1), Plan.JoinType.SEMI, call("=", ID, OTHER)), AMPLE);
        assertThat(((Filter.Computed) filters.get(2))
                        .matchingRows()
                        .apply(new Batch(List.of(Trees.vector(BIGINT, 2L, 3L, 4L, null, 7L)), 5)))
                .hasToString("{1, 4}");
        assertThat(filters.subList(0, 2))
                .containsExactly(
                        new Filter.Comparison(ID.name(), Filter.Operator.GREATER_OR_EQUAL, 3L),
                        new Filter.Comparison(ID.name(), Filter.Operator.LESS_OR_EQUAL, 7L));
    }

    @Test
    void aJoinsKeysSiftTheRowsBelowAnAggregate() {
        Object[] values = LongStream.range(-100, 100).boxed().toArray();
        Plan scan = scan(request -> () -> List.of(builder ->
                BatchStream.of(List.of(new Batch(List.of(Trees.vector(BIGINT, values)), values.length)))));
        ColumnRef key = column(2, BIGINT);
        // The sum fails for the key 0, unless that row never reaches it.
        Plan sums = new Plan.Aggregate(
                scan,
                List.of(ID),
                List.of(aggregate("sum", false, null, call("%", 9L, ID))),
                List.of(key, column(3, BIGINT)));
        assertThat(run(
                        new Plan.Join(
                                sums, new Plan.Range(OTHER, -2, 9, 4, 1), Plan.JoinType.SEMI, call("=", key, OTHER)),
                        AMPLE))
                .containsExactly(List.of(-2L, 1L), List.of(2L, 1L), List.of(6L, 3L));
    }

    @Test
    void unnestsArraysLongerThanABatch() {
        ColumnRef array = column(0, new DataType.ArrayType(INT));
        List<Integer> numbers = IntStream.range(0, 5000).boxed().toList();
        Plan input =
                table(List.of(array), List.of(List.of(List.of()), List.of(numbers), Collections.singletonList(null)));
        List<ColumnRef> added = List.of(column(1, INT), column(2, INT));
        Plan unnest = new Plan.Unnest(input, array, true, added.get(0), added.get(1));
        List<List<Object>> expected = new ArrayList<>();
        expected.add(Arrays.asList(null, null));
        numbers.forEach(number -> expected.add(List.of(number, number)));
        expected.add(Arrays.asList(null, null));
        assertThat(run(new Plan.Project(unnest, List.copyOf(added), added), AMPLE))
                .isEqualTo(expected);
    }

    @Test
    void aRecursionEndsAtALimitOrFails() {
        Plan step = new Plan.Expand(
                new Plan.PreviousRound(1, List.of(ID)),
                List.of(List.of(call("+", ID, 1L)), List.of(literal(0L))),
                List.of(OTHER));
        Plan recursion = new Plan.Recursion(1, new Plan.Range(ID, 5, 6, 1, 1), step, 3, List.of(OTHER));
        assertThat(run(new Plan.Limit(recursion, 0, 4), TINY))
                .containsExactly(List.of(5L), List.of(6L), List.of(0L), List.of(7L));
        assertThatThrownBy(() -> run(recursion, TINY)).hasMessageContaining("RECURSION_LEVEL_LIMIT_EXCEEDED");
    }

    private ResultStream results(Plan plan) {
        return new ResultStream(PhysicalPlanner.plan(plan), execution);
    }

    /** A table of the one row 7, whose first reading fails after that row. */
    private static Plan failingOnce() {
        AtomicBoolean failed = new AtomicBoolean();
        return scan(request -> () -> List.of(builder -> {
            BatchStream rows = BatchStream.of(List.of(new Batch(List.of(Trees.vector(BIGINT, 7L)), 1)));
            return (BatchStream) () -> {
                Batch batch = rows.next();
                if (batch == null && !failed.getAndSet(true)) {
                    throw Condition.io("read", "t", new IOException("lost"));
                }
                return batch;
            };
        }));
    }

    private static Plan scan(Function<ScanRequest, Scan> scans) {
        Table table = new Table() {
            @Override
            public List<Field> columns() {
                return List.of(new Field(ID.name(), BIGINT));
            }

            @Override
            public Scan newScan(ScanRequest request) {
                return scans.apply(request);
            }
        };
        return new Plan.TableScan("t", table, List.of(ID), List.of());
    }
}
