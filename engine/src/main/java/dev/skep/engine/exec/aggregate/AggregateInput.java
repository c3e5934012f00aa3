package dev.skep.engine.exec.aggregate;

import dev.skep.engine.expression.Expression.ColumnRef;
import dev.skep.engine.expression.Portions;
import dev.skep.engine.expression.Projection;
import dev.skep.engine.expression.RowSelector;
import dev.skep.engine.function.Accumulator;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.vector.Batch;
import dev.skep.engine.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Computes an aggregation's keys, and each call's arguments behind its FILTER, on one thread. */
final class AggregateInput {
    private final Portions portions = new Portions();
    private final Projection keys;
    private final List<Call> calls = new ArrayList<>();

    private record Call(Projection arguments, @Nullable RowSelector filter) {}

    AggregateInput(Plan.Aggregate node) {
        List<ColumnRef> layout = node.input().output();
        keys = new Projection(node.keys(), layout, portions);
        for (Plan.AggregateCall call : node.calls()) {
            calls.add(new Call(
                    new Projection(call.arguments(), layout, portions),
                    call.filter() == null ? null : new RowSelector(call.filter(), layout, portions)));
        }
    }

    /** Hands over as many rows at a time as the expressions should see. */
    void inPortions(Batch batch, Consumer<Batch> consumer) {
        portions.forEach(batch, consumer);
    }

    List<Vector> keys(Batch batch) {
        return keys.evaluate(batch).columns();
    }

    void accumulate(Batch batch, int[] groups, List<Accumulator> accumulators) {
        for (int i = 0; i < calls.size(); i++) {
            Call call = calls.get(i);
            RowSelector filter = call.filter;
            int count = filter == null ? batch.size() : filter.select(batch);
            if (filter == null || count == batch.size()) {
                accumulators.get(i).add(call.arguments.evaluate(batch).columns(), groups, count);
            } else if (count > 0) {
                int[] kept = new int[count];
                Arrays.setAll(kept, at -> groups[filter.rows()[at]]);
                accumulators
                        .get(i)
                        .add(
                                call.arguments
                                        .evaluate(batch.take(filter.rows(), count))
                                        .columns(),
                                kept,
                                count);
            }
        }
    }
}
