package dev.skep.engine.exec;

import static dev.skep.connector.DataType.BIGINT;

import dev.skep.engine.plan.Plan;
import dev.skep.engine.vector.Batch;
import dev.skep.engine.vector.BatchStream;
import dev.skep.engine.vector.LongVector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The numbers of the {@code range} table function. */
public record RangeOperator(Plan.Range node) implements PhysicalPlan {
    private static final long FEWEST_ROWS_PER_SLICE = 1 << 18;

    @Override
    public List<PhysicalPlan> inputs() {
        return List.of();
    }

    @Override
    public String describe() {
        return "Range from " + node.start() + " until " + node.end() + " by " + node.step();
    }

    @Override
    public List<Slice> start(Execution execution) {
        BigInteger count = new BigDecimal(node.end())
                .subtract(new BigDecimal(node.start()))
                .divide(new BigDecimal(node.step()), 0, RoundingMode.CEILING)
                .toBigInteger()
                .max(BigInteger.ZERO);
        int sliceCount = node.slices() > 0
                ? node.slices()
                : (int) Math.max(1, Math.min(execution.threads(), count.doubleValue() / FEWEST_ROWS_PER_SLICE));
        List<Slice> slices = new ArrayList<>();
        long from = 0;
        for (int i = 1; i <= sliceCount; i++) {
            long first = from;
            long end = count.multiply(BigInteger.valueOf(i))
                    .divide(BigInteger.valueOf(sliceCount))
                    .longValue();
            slices.add(() -> new Numbers(execution, node.start() + first * node.step(), node.step(), end - first));
            from = end;
        }
        return slices;
    }

    private static final class Numbers implements BatchStream {
        private final Execution execution;
        private final long step;
        private final long[] values;
        private long next;
        /** Unsigned, since a range may span all longs. */
        private long left;

        Numbers(Execution execution, long first, long step, long count) {
            this.execution = execution;
            this.step = step;
            next = first;
            left = count;
            values = new long[nextSize()];
        }

        @Override
        public @Nullable Batch next() {
            execution.checkRunning();
            int size = nextSize();
            for (int row = 0; row < size; row++) {
                values[row] = next + row * step;
            }
            next += size * step;
            left -= size;
            return size == 0 ? null : new Batch(List.of(new LongVector(BIGINT, size, values, null)), size);
        }

        private int nextSize() {
            return Long.compareUnsigned(left, Batch.TARGET_ROWS) < 0 ? (int) left : Batch.TARGET_ROWS;
        }
    }
}
