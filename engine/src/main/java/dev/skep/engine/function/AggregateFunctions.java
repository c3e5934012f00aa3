package dev.skep.engine.function;

import static dev.skep.connector.DataType.BIGINT;
import static dev.skep.connector.DataType.BOOLEAN;
import static dev.skep.connector.DataType.DOUBLE;

import dev.skep.connector.DataType;
import dev.skep.connector.DataType.ArrayType;
import dev.skep.connector.DataType.DecimalType;
import dev.skep.connector.DataType.IntervalType;
import dev.skep.connector.DataType.Kind;
import dev.skep.engine.function.value.Intervals;

/** Functions of groups of rows. Unless its summary says otherwise, each ignores NULLs. */
final class AggregateFunctions {
    static final Family<BoundAggregate> FAMILY = new Family<BoundAggregate>("aggregate")
            .define(
                    "count",
                    "[expr, ...]",
                    "The number of rows in which no argument is NULL.",
                    call -> call.accumulates(BIGINT, () -> new CountAccumulator(false)))
            .define(
                    "count_if",
                    "condition",
                    "The number of rows for which a condition is true.",
                    call -> call.takes(BOOLEAN).accumulates(BIGINT, () -> new CountAccumulator(true)))
            .define("sum", "expr", "The sum of numbers or intervals.", call -> total(call, false))
            .define("avg mean", "expr", "The mean of numbers or intervals.", call -> total(call, true))
            .define("min", "expr", "The least value.", call -> pick(call, PickAccumulator.Rule.LEAST))
            .define("max", "expr", "The greatest value.", call -> pick(call, PickAccumulator.Rule.GREATEST))
            .define(
                    "bool_and every",
                    "condition",
                    "Whether all values are true.",
                    call -> pick(call.takes(BOOLEAN), PickAccumulator.Rule.LEAST))
            .define(
                    "bool_or some any",
                    "condition",
                    "Whether any value is true.",
                    call -> pick(call.takes(BOOLEAN), PickAccumulator.Rule.GREATEST))
            .define(
                    "first first_value any_value",
                    "expr[, ignoreNulls]",
                    "The first value, which may be NULL unless `ignoreNulls`.",
                    call -> byPosition(call, PickAccumulator.Rule.FIRST))
            .define(
                    "last last_value",
                    "expr[, ignoreNulls]",
                    "The last value, which may be NULL unless `ignoreNulls`.",
                    call -> byPosition(call, PickAccumulator.Rule.LAST))
            .define("collect_list array_agg", "expr", "An array of the values.", call -> collect(call, false))
            .define("collect_set", "expr", "An array of the distinct values.", call -> collect(call, true));

    private AggregateFunctions() {}

    private static BoundAggregate total(Invocation call, boolean mean) {
        DataType input = call.type(0) instanceof IntervalType ? call.type(0) : call.number(0);
        if (input.kind().isFloating() || (mean && input.kind().isIntegral())) {
            return call.takes(DOUBLE).accumulates(DOUBLE, () -> new DoubleSumAccumulator(mean));
        }
        DataType type = exactTotalType(input, mean);
        return call.accumulates(type, () -> new ExactSumAccumulator(input, type, mean));
    }

    private static DataType exactTotalType(DataType input, boolean mean) {
        if (input instanceof DecimalType decimal) {
            int most = DecimalType.MAX_PRECISION;
            return new DecimalType(
                    Math.min(most, decimal.precision() + (mean ? 4 : 10)),
                    Math.min(most, decimal.scale() + (mean ? 4 : 0)));
        }
        if (input instanceof IntervalType && mean) {
            return input.kind() == Kind.YEAR_MONTH_INTERVAL ? Intervals.YEAR_TO_MONTH : Intervals.DAY_TO_SECOND;
        }
        return input instanceof IntervalType ? input : BIGINT;
    }

    private static BoundAggregate pick(Invocation call, PickAccumulator.Rule rule) {
        DataType type = call.orderable(call.type(0));
        return call.accumulates(type, () -> new PickAccumulator(type, rule, true));
    }

    private static BoundAggregate byPosition(Invocation call, PickAccumulator.Rule rule) {
        DataType type = call.type(0);
        boolean ignoresNulls = call.count() > 1
                && Boolean.TRUE.equals(call.constant(1, BOOLEAN).getObject(0));
        return call.accumulates(type, () -> new PickAccumulator(type, rule, ignoresNulls));
    }

    private static BoundAggregate collect(Invocation call, boolean distinct) {
        DataType element = distinct ? call.orderable(call.type(0)) : call.type(0);
        return call.accumulates(new ArrayType(element), () -> new CollectAccumulator(element, distinct));
    }
}
