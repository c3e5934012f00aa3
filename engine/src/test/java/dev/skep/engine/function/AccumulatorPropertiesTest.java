package dev.skep.engine.function;

import static dev.skep.connector.DataType.BIGINT;
import static dev.skep.connector.DataType.DOUBLE;
import static dev.skep.engine.expression.Trees.aggregate;
import static dev.skep.engine.expression.Trees.column;
import static dev.skep.engine.expression.Trees.values;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.skep.connector.DataType;
import dev.skep.engine.vector.LongVector;
import dev.skep.engine.vector.Vector;
import java.math.BigDecimal;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Accumulators keep the promises on which parallel aggregation, spilling and windows rest. */
class AccumulatorPropertiesTest {
    private static final int ROWS = 60;
    private static final int GROUPS = 5;

    private final Random random = new Random(31);

    @ParameterizedTest
    @ValueSource(
            strings = {
                "stddev",
                "var_pop",
                "skewness",
                "kurtosis",
                "median",
                "mode",
                "approx_count_distinct",
                "approx_top_k",
                "collect_set",
                "try_sum",
                "corr 2",
                "covar_samp 2",
                "regr_intercept 2",
                "regr_r2 2",
                "regr_avgx 2",
                "max_by 2",
                "min_by 2"
            })
    void mergedStatesGiveWhatOnePassGives(String usage) {
        String name = usage.replace(" 2", "");
        int arity = usage.endsWith("2") ? 2 : 1;
        BoundAggregate function = aggregate(
                        name,
                        false,
                        null,
                        IntStream.range(0, arity)
                                .mapToObj(i -> column(i, DOUBLE))
                                .toArray())
                .function();
        Accumulator whole = start(function);
        Accumulator merged = start(function);
        for (int batch = 0; batch < 4; batch++) {
            List<Vector> arguments = Stream.generate(this::numbers).limit(arity).toList();
            // The last group stays empty.
            int[] groups = random.ints(ROWS, 0, GROUPS - 1).toArray();
            Accumulator part = start(function);
            part.add(arguments, groups, ROWS);
            whole.add(arguments, groups, ROWS);
            merged.merge(part.states(0, GROUPS), IntStream.range(0, GROUPS).toArray(), GROUPS);
            List<Object> expected = values(whole.results(0, GROUPS));
            for (int group = 0; group < GROUPS; group++) {
                Object actual = merged.results(group, 1).getObject(0);
                if (expected.get(group) instanceof Double number) {
                    assertThat((Double) actual).isCloseTo(number, within(1e-9));
                } else {
                    assertThat(actual).isEqualTo(expected.get(group));
                }
            }
        }
    }

    @Test
    void aSumThatOverflowsByALongIsNoNumber() {
        DataType wide = new DataType.DecimalType(38, 0);
        BigDecimal large = BigDecimal.TEN.pow(38).subtract(BigDecimal.ONE);
        BigDecimal toTheBrink = new BigDecimal(2).pow(127).subtract(large).subtract(BigDecimal.ONE);
        Accumulator sum =
                start(aggregate("try_sum", false, null, column(0, wide)).function());
        for (BigDecimal value : List.of(large, toTheBrink, BigDecimal.ONE, large)) {
            sum.add(List.of(Vector.of(wide, List.of(value))), new int[1], 1);
        }
        assertThat(sum.results(0, 1).isNull(0)).isTrue();
    }

    @Test
    void estimatesStayNearAndSmall() {
        BoundAggregate median = aggregate("percentile_approx", false, null, column(0, BIGINT), 0.5, 1000)
                .function();
        BoundAggregate distinct = aggregate("approx_count_distinct", false, null, column(0, BIGINT))
                .function();
        assertThat(estimate(median)).isCloseTo(500_000, within(1000L));
        assertThat(estimate(distinct)).isCloseTo(1_000_000, within(150_000L));
    }

    /** Feeds the numbers below a million, out of order, to one accumulator, and reads another that merged it. */
    private static long estimate(BoundAggregate function) {
        Accumulator part = start(function);
        for (int batch = 0; batch < 1000; batch++) {
            long[] numbers = LongStream.range(batch * 1000L, batch * 1000L + 1000)
                    .map(i -> i * 7919 % 1_000_000)
                    .toArray();
            part.add(List.of(new LongVector(BIGINT, 1000, numbers, null)), new int[1000], 1000);
        }
        assertThat(part.retainedBytes()).isLessThan(400_000);
        Accumulator merged = start(function);
        merged.merge(part.states(0, 1), new int[1], 1);
        return merged.results(0, 1).getLong(0);
    }

    private static Accumulator start(BoundAggregate function) {
        Accumulator accumulator = function.accumulators().get();
        accumulator.ensureGroups(GROUPS);
        return accumulator;
    }

    private Vector numbers() {
        return Vector.of(
                DOUBLE,
                random.ints(ROWS, 0, 12)
                        .mapToObj(i -> i == 0 ? null : Double.valueOf(i * i))
                        .toList());
    }
}
