package dev.skep.engine.function.aggregate;

import static dev.skep.connector.DataType.BINARY;
import static dev.skep.connector.DataType.STRING;

import dev.skep.connector.DataType;
import dev.skep.connector.DataType.Kind;
import dev.skep.engine.error.Condition;
import dev.skep.engine.error.SkepException;
import dev.skep.engine.function.BoundAggregate;
import dev.skep.engine.function.Invocation;
import dev.skep.engine.function.WithinGroup;
import dev.skep.engine.vector.BytesBuilder;
import dev.skep.engine.vector.BytesVector;
import dev.skep.engine.vector.Vector;

/** The aggregates that take WITHIN GROUP. Their invocations have the order keys as their last arguments. */
final class OrderedAggregates {
    private OrderedAggregates() {}

    static BoundAggregate percentile(Invocation call, WithinGroup order) {
        checkShape(call, order, 1);
        return Frequencies.percentile(
                call, 1, Percentages.of(call, 0), order.descending().get(0));
    }

    static BoundAggregate mode(Invocation call, WithinGroup order) {
        checkShape(call, order, 0);
        return Frequencies.mode(call, order.descending().get(0));
    }

    static SkepException missingOrder(Invocation call) {
        return Condition.INVALID_WITHIN_GROUP_EXPRESSION.subclassError(
                "WITHIN_GROUP_MISSING", "The function `" + call.name() + "` needs WITHIN GROUP (ORDER BY ...).");
    }

    static BoundAggregate join(Invocation call, WithinGroup order) {
        int firstKey = call.count() - order.keyCount();
        if (firstKey < 1 || firstKey > 2) {
            throw call.wrongCount("one or two arguments");
        }
        DataType type = call.kind(0) == Kind.BINARY ? BINARY : STRING;
        call.takesAt(0, type).types().subList(firstKey, call.count()).forEach(call::orderable);
        Vector given = firstKey > 1 ? call.constant(1, type) : null;
        byte[] delimiter =
                given == null || given.isNull(0) ? new byte[0] : given.asBytes().getBytes(0);
        DataType row = AdaptedAccumulator.rowType(call.types());
        return call.accumulates(
                type,
                () -> new AdaptedAccumulator(
                        new CollectAccumulator(row, false),
                        AdaptedAccumulator.rows(row, 0),
                        AdaptedAccumulator.eachFilledList(type, (rows, out) -> {
                            BytesBuilder text = (BytesBuilder) out;
                            BytesVector strings = rows.field(0).values().asBytes();
                            int[] sorted = order.sort(rows, firstKey).toArray();
                            text.appendBytes(delimiter, 0, 0);
                            for (int i = 0; i < sorted.length; i++) {
                                int slot = rows.start() + sorted[i];
                                text.extendLast(delimiter, 0, i == 0 ? 0 : delimiter.length);
                                text.extendLast(strings.data(), strings.starts()[slot], strings.lengths()[slot]);
                            }
                        })));
    }

    private static void checkShape(Invocation call, WithinGroup order, int arguments) {
        if (order.keyCount() != 1 || call.count() != arguments + 1) {
            throw Condition.INVALID_WITHIN_GROUP_EXPRESSION.subclassError(
                    "WRONG_NUM_ORDERINGS",
                    "With WITHIN GROUP, `" + call.name() + "` takes " + (arguments == 0 ? "no" : "one")
                            + " argument and one order key.");
        }
    }
}
