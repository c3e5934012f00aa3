package dev.skep.engine.expression;

import static dev.skep.connector.DataType.BIGINT;
import static dev.skep.engine.expression.Trees.call;
import static dev.skep.engine.expression.Trees.column;
import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.engine.expression.Expression.ColumnRef;
import dev.skep.engine.vector.Batch;
import dev.skep.engine.vector.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RowSelectorTest {
    private static final List<Long> EDGES =
            List.of(Long.MIN_VALUE, Long.MIN_VALUE + 1, -1L, 0L, 1L, Long.MAX_VALUE - 1, Long.MAX_VALUE);
    private static final List<String> OPERATORS = List.of("=", "<", "<=", ">", ">=", "!=");
    private static final int ROWS = 40;

    private final Random random = new Random(8);

    @Test
    void rangesKeepTheRowsForWhichTheConditionIsTrue() {
        List<ColumnRef> layout = List.of(column(0, BIGINT), column(1, BIGINT));
        for (int round = 0; round < 2000; round++) {
            Expression condition =
                    new Expression.And(Stream.generate(() -> call(any(OPERATORS), any(layout), any(EDGES)))
                            .limit(2 + random.nextInt(2))
                            .toList());
            Vector[] columns = {numbers(), numbers()};
            List<Object> truths = Trees.evaluate(condition, columns);
            RowSelector selector = new RowSelector(condition, layout);
            int count = selector.select(new Batch(List.of(columns), ROWS));
            assertThat(Arrays.copyOf(selector.rows(), count))
                    .as(ExpressionPrinter.print(condition))
                    .isEqualTo(IntStream.range(0, ROWS)
                            .filter(row -> Objects.equals(truths.get(row), true))
                            .toArray());
        }
    }

    private Vector numbers() {
        boolean hasNulls = random.nextInt(4) == 0;
        return Vector.of(
                BIGINT,
                Stream.generate(() -> hasNulls && random.nextBoolean() ? null : any(EDGES))
                        .limit(ROWS)
                        .toList());
    }

    private <T> T any(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
