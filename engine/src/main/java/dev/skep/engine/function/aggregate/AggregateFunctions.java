package dev.skep.engine.function.aggregate;

import static dev.skep.connector.DataType.BIGINT;
import static dev.skep.connector.DataType.BOOLEAN;
import static dev.skep.connector.DataType.DOUBLE;

import dev.skep.connector.DataType;
import dev.skep.connector.DataType.ArrayType;
import dev.skep.connector.DataType.DecimalType;
import dev.skep.connector.DataType.IntervalType;
import dev.skep.engine.function.BoundAggregate;
import dev.skep.engine.function.Elements;
import dev.skep.engine.function.Family;
import dev.skep.engine.function.Invocation;
import dev.skep.engine.function.Kernels;
import dev.skep.engine.function.collection.ValueSet;
import dev.skep.engine.function.value.Intervals;
import dev.skep.engine.vector.RangeBuilder;
import java.util.List;

/** Functions of groups of rows. Unless its summary says otherwise, each ignores NULLs. */
public final class AggregateFunctions {
    private static final int MOST_BY_KEY = 100_000;

    public static final Family<BoundAggregate> FAMILY = new Family<BoundAggregate>("aggregate")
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
            .define("try_sum", "expr", "The sum, or NULL if it overflows.", call -> total(call, false))
            .define("try_avg", "expr", "The mean, or NULL if it overflows.", call -> total(call, true))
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
            .define("collect_set", "expr", "An array of the distinct values.", call -> collect(call, true))
            .define("collect_union", "array", "An array of the distinct elements of arrays.", AggregateFunctions::union)
            .define(
                    "min_by max_by",
                    "expr, key[, k]",
                    "The value with the least or greatest key, or an array of k such values.",
                    AggregateFunctions::byKey)
            .define(
                    "bit_and bit_or bit_xor",
                    "expr",
                    "The bitwise AND, OR or exclusive OR of integers.",
                    BitwiseAccumulator::bind)
            .define(
                    "bitmap_construct_agg bitmap_or_agg bitmap_and_agg",
                    "expr",
                    "A bitmap of 32,768 bits: of the given positions, or the union or intersection of bitmaps.",
                    Bitmap::bind)
            .define(
                    "listagg string_agg",
                    "expr[, delimiter]",
                    "The values joined, in the order of WITHIN GROUP.",
                    call -> OrderedAggregates.join(call, WithinGroup.NONE));

    private AggregateFunctions() {}

    private static BoundAggregate total(Invocation call, boolean mean) {
        return total(call, 0, mean);
    }

    /** The accumulator takes just the argument at {@code index}. */
    static BoundAggregate total(Invocation call, int index, boolean mean) {
        DataType input = call.type(index) instanceof IntervalType ? call.type(index) : call.number(index);
        if (input.kind().isFloating() || (mean && input.kind().isIntegral())) {
            return call.takesAt(index, DOUBLE).accumulates(DOUBLE, () -> new DoubleSumAccumulator(mean));
        }
        DataType type = exactTotalType(input, mean);
        return call.accumulates(
                type,
                () -> new ExactSumAccumulator(input, type, mean, call.name().startsWith("try_")));
    }

    private static DataType exactTotalType(DataType input, boolean mean) {
        if (input instanceof DecimalType decimal) {
            int most = DecimalType.MAX_PRECISION;
            return new DecimalType(
                    Math.min(most, decimal.precision() + (mean ? 4 : 10)),
                    Math.min(most, decimal.scale() + (mean ? 4 : 0)));
        }
        if (input instanceof IntervalType && mean) {
            return Intervals.widest(input);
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

    private static BoundAggregate union(Invocation call) {
        DataType type = new ArrayType(call.orderable(call.elementType(0)));
        return call.accumulates(
                type,
                () -> new AdaptedAccumulator(
                        new CollectAccumulator(type, true),
                        (arguments, size) -> arguments,
                        AdaptedAccumulator.eachList(type, (arrays, out) -> {
                            RangeBuilder union = (RangeBuilder) out;
                            ValueSet seen = new ValueSet();
                            for (int i = 0; i < arrays.length(); i++) {
                                Elements array = arrays.elementsAt(i);
                                for (int k = 0; k < array.length(); k++) {
                                    if (!array.isNull(k) && seen.add(array, k)) {
                                        array.appendTo(union.child(0), k);
                                    }
                                }
                            }
                            union.endRow();
                        })));
    }

    private static BoundAggregate byKey(Invocation call) {
        call.orderable(call.type(1));
        boolean greatest = call.name().equals("max_by");
        DataType pair = AdaptedAccumulator.rowType(call.types().subList(0, 2));
        AdaptedAccumulator.Preparation pairs = AdaptedAccumulator.rows(pair, 1);
        if (call.count() == 2) {
            PickAccumulator.Rule rule = greatest ? PickAccumulator.Rule.GREATEST_KEY : PickAccumulator.Rule.LEAST_KEY;
            return call.accumulates(
                    call.type(0),
                    () -> new AdaptedAccumulator(
                            new PickAccumulator(pair, rule, true),
                            pairs,
                            picks -> Kernels.field(picks.asStructs(), 0)));
        }
        long wanted = call.constantBetween(2, 1, MOST_BY_KEY, 1);
        DataType type = new ArrayType(call.type(0));
        WithinGroup order = new WithinGroup(List.of(greatest), List.of(true));
        return call.accumulates(
                type,
                () -> new AdaptedAccumulator(
                        new CollectAccumulator(pair, false),
                        pairs,
                        AdaptedAccumulator.eachFilledList(type, (rows, out) -> {
                            RangeBuilder best = (RangeBuilder) out;
                            Elements values = rows.field(0);
                            order.sort(rows, 1).limit(wanted).forEachOrdered(i -> values.appendTo(best.child(0), i));
                            best.endRow();
                        })));
    }
}
