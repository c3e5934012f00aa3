package dev.skep.engine.exec.aggregate;

import dev.skep.connector.DataType;
import dev.skep.connector.Field;
import dev.skep.engine.expression.Expression;
import dev.skep.engine.expression.Expression.ColumnRef;
import dev.skep.engine.expression.Expression.Literal;
import dev.skep.engine.expression.Expressions;
import dev.skep.engine.function.Accumulator;
import dev.skep.engine.function.BoundAggregate;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.plan.Plan.AggregateCall;
import dev.skep.engine.vector.StructVector;
import dev.skep.engine.vector.Vector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns an aggregation with DISTINCT into two without, which spill and run in parallel as any do. The lower groups by
 * the distinct arguments too. Each set of them has a copy of the input to itself, and so have the ordinary calls, whose
 * states pass to the upper aggregation as structs.
 */
public final class DistinctAggregates {
    private static final Literal TRUE = new Literal(DataType.BOOLEAN, true);

    private final Plan.Aggregate node;
    private final List<ColumnRef> expanded;
    private final List<List<Expression>> copies = new ArrayList<>();
    private final List<Expression> lowerKeys;
    private final List<AggregateCall> lowerCalls = new ArrayList<>();
    private final List<ColumnRef> states = new ArrayList<>();
    private final List<ColumnRef> keyColumns = new ArrayList<>();

    /** No other operator sees the columns made here. Negative ids keep them apart from the input's. */
    private int lastId;

    private record Values(
            List<Expression> arguments, @Nullable Expression filter) {}

    private DistinctAggregates(Plan.Aggregate node) {
        this.node = node;
        expanded = new ArrayList<>(node.input().output());
        lowerKeys = new ArrayList<>(node.keys());
        node.keys().forEach(key -> keyColumns.add(newColumn(key.type())));
    }

    public static Plan.Aggregate remove(Plan.Aggregate node) {
        return node.calls().stream().anyMatch(AggregateCall::distinct) ? new DistinctAggregates(node).split() : node;
    }

    private Plan.Aggregate split() {
        List<Expression> upperKeys = List.copyOf(keyColumns);
        boolean mixed = !node.calls().stream().allMatch(AggregateCall::distinct);
        boolean oneCopy = !mixed
                && node.calls().stream()
                                .map(DistinctAggregates::values)
                                .distinct()
                                .count()
                        == 1;
        Expression ordinary = mixed ? addCopy(List.of(TRUE)).get(0) : TRUE;
        Map<Values, Values> grouped = new HashMap<>();
        List<AggregateCall> upperCalls = new ArrayList<>();
        for (AggregateCall call : node.calls()) {
            if (call.distinct()) {
                Values columns = grouped.computeIfAbsent(values(call), values -> group(values, oneCopy));
                upperCalls.add(new AggregateCall(call.function(), columns.arguments, false, columns.filter));
            } else {
                upperCalls.add(passStates(call, ordinary));
            }
        }
        Plan lower = new Plan.Aggregate(
                new Plan.Expand(node.input(), copies, expanded),
                lowerKeys,
                lowerCalls,
                Stream.concat(keyColumns.stream(), states.stream()).toList());
        return new Plan.Aggregate(lower, upperKeys, upperCalls, node.output());
    }

    private static Values values(AggregateCall call) {
        return new Values(call.arguments(), call.filter());
    }

    /** Makes keys of some arguments, and of a flag for the rows that count, unless all do. */
    private Values group(Values values, boolean oneCopy) {
        Expression filter = values.filter;
        List<Expression> own = new ArrayList<>();
        for (Expression argument : values.arguments) {
            own.add(filter == null ? argument : new Expression.Case(List.of(filter, argument, nullOf(argument))));
        }
        boolean flagged = filter != null || !oneCopy;
        if (flagged) {
            own.add(filter == null ? TRUE : filter);
        }
        List<Expression> keys = new ArrayList<>();
        for (ColumnRef column : addCopy(own)) {
            lowerKeys.add(column);
            keyColumns.add(column);
            keys.add(column);
        }
        int count = values.arguments.size();
        return new Values(keys.subList(0, count), flagged ? keys.get(count) : null);
    }

    /** Adds a copy of the input, with new columns that are NULL in the other copies. */
    private List<ColumnRef> addCopy(List<Expression> own) {
        int width = node.input().output().size();
        List<Expression> copy = new ArrayList<>(node.input().output());
        expanded.subList(width, expanded.size()).forEach(column -> copy.add(nullOf(column)));
        copy.addAll(own);
        copies.forEach(other -> own.forEach(value -> other.add(nullOf(value))));
        copies.add(copy);
        List<ColumnRef> columns =
                own.stream().map(value -> newColumn(value.type())).toList();
        expanded.addAll(columns);
        return columns;
    }

    private AggregateCall passStates(AggregateCall call, Expression ordinary) {
        BoundAggregate function = call.function();
        Supplier<Accumulator> accumulators = function.accumulators();
        DataType state = new DataType.StructType(accumulators.get().stateTypes().stream()
                .map(type -> new Field("state", type))
                .toList());
        lowerCalls.add(new AggregateCall(
                new BoundAggregate(
                        function.name(),
                        function.mode(),
                        function.argumentTypes(),
                        state,
                        () -> new Half(accumulators.get(), state)),
                call.arguments(),
                false,
                call.filter() == null ? ordinary : Expressions.allOf(List.of(ordinary, call.filter()))));
        ColumnRef column = newColumn(state);
        states.add(column);
        return new AggregateCall(
                new BoundAggregate(
                        function.name(),
                        function.mode(),
                        List.of(state),
                        function.type(),
                        () -> new Half(accumulators.get(), null)),
                List.of(column),
                false,
                null);
    }

    private ColumnRef newColumn(DataType type) {
        return new ColumnRef(--lastId, "distinct", type);
    }

    private static Literal nullOf(Expression expression) {
        return new Literal(expression.type(), null);
    }

    /** The lower half of an aggregate gives its state as a struct of {@code stateType}; the upper, with none, takes that. */
    private record Half(Accumulator whole, @Nullable DataType stateType) implements Accumulator {
        @Override
        public void ensureGroups(int groupCount) {
            whole.ensureGroups(groupCount);
        }

        @Override
        public void add(List<Vector> arguments, int[] groups, int size) {
            if (stateType == null) {
                whole.merge(arguments.get(0).asStructs().fields(), groups, size);
            } else {
                whole.add(arguments, groups, size);
            }
        }

        @Override
        public List<DataType> stateTypes() {
            return whole.stateTypes();
        }

        @Override
        public List<Vector> states(int firstGroup, int count) {
            return whole.states(firstGroup, count);
        }

        @Override
        public void merge(List<Vector> states, int[] groups, int size) {
            whole.merge(states, groups, size);
        }

        @Override
        public Vector results(int firstGroup, int count) {
            return stateType == null
                    ? whole.results(firstGroup, count)
                    : new StructVector(stateType, count, whole.states(firstGroup, count), null);
        }

        @Override
        public long retainedBytes() {
            return whole.retainedBytes();
        }
    }
}
