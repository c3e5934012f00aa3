package dev.skep.engine.function;

import static dev.skep.connector.DataType.INT;
import static dev.skep.connector.DataType.VOID;
import static dev.skep.engine.function.value.Dates.MICROS_PER_DAY;

import dev.skep.connector.DataType;
import dev.skep.connector.DataType.ArrayType;
import dev.skep.connector.DataType.IntervalType;
import dev.skep.connector.DataType.Kind;
import dev.skep.connector.DataType.MapType;
import dev.skep.connector.DataType.StructType;
import dev.skep.connector.Field;
import dev.skep.engine.error.Condition;
import dev.skep.engine.function.value.Dates;
import dev.skep.engine.function.value.Intervals;
import dev.skep.engine.vector.ArrayVector;
import dev.skep.engine.vector.FlatVector;
import dev.skep.engine.vector.LongBuilder;
import dev.skep.engine.vector.MapVector;
import dev.skep.engine.vector.Ordering;
import dev.skep.engine.vector.RangeBuilder;
import dev.skep.engine.vector.StructVector;
import dev.skep.engine.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.LongBinaryOperator;
import java.util.stream.IntStream;

/** Functions that make and read arrays, maps and structs. */
final class CollectionFunctions {
    private static final long LONGEST_SEQUENCE = 1 << 26;

    static final Family<BoundScalar> FAMILY = new Family<BoundScalar>("collection")
            .define("array", "[expr, ...]", "An array of the arguments.", CollectionFunctions::array)
            .define("map", "[key, value, ...]", "A map of keys and values.", CollectionFunctions::map)
            .define(
                    "struct",
                    "[expr, ...]",
                    "A struct of the arguments, under their own names.",
                    CollectionFunctions::struct)
            .define("named_struct", "[name, value, ...]", "A struct of named values.", CollectionFunctions::namedStruct)
            .define(
                    "size cardinality",
                    "expr",
                    "The number of elements of an array or entries of a map.",
                    CollectionFunctions::size)
            .define(
                    "subscript",
                    "expr, index",
                    "`expr[index]`: an array's element, from 0, or a map's value.",
                    call -> element(call, false))
            .define(
                    "element_at",
                    "expr, index",
                    "An array's element, from 1 or from the end, or a map's value.",
                    call -> element(call, true))
            .define("map_keys map_values", "map", "A map's keys, or values, as an array.", CollectionFunctions::mapPart)
            .define(
                    "sort_array",
                    "array[, ascending]",
                    "An array in order. NULLs come first, or last if it descends.",
                    CollectionFunctions::sort)
            .define(
                    "array_contains",
                    "array, value",
                    "Whether an array holds a value; NULL if it does not but holds a NULL.",
                    CollectionFunctions::contains)
            .define(
                    "sequence",
                    "start, stop[, step]",
                    "The integers, dates or timestamps from one to another.",
                    CollectionFunctions::sequence);

    private CollectionFunctions() {}

    static BoundScalar concat(Invocation call) {
        return call.writes(call.unify(0, 1), (row, out) -> {
            RangeBuilder result = (RangeBuilder) out;
            for (int i = 0; i < row.count(); i++) {
                ArrayVector arrays = row.base(i).asArrays();
                result.child(0).append(arrays.elements(), arrays.starts()[row.slot(i)], arrays.lengths()[row.slot(i)]);
            }
            result.endRow();
        });
    }

    static BoundScalar reverse(Invocation call) {
        return call.writes(call.type(0), (row, out) -> {
            RangeBuilder result = (RangeBuilder) out;
            ArrayVector arrays = row.base(0).asArrays();
            for (int i = arrays.lengths()[row.slot(0)] - 1; i >= 0; i--) {
                result.child(0).append(arrays.elements(), arrays.starts()[row.slot(0)] + i);
            }
            result.endRow();
        });
    }

    private static BoundScalar array(Invocation call) {
        DataType type = new ArrayType(call.unify(0, 1));
        return call.returns(
                type,
                () -> Kernels.everyRow(type, (row, out) -> {
                    RangeBuilder result = (RangeBuilder) out;
                    for (int i = 0; i < row.count(); i++) {
                        row.appendTo(result.child(0), i);
                    }
                    result.endRow();
                }));
    }

    private static BoundScalar map(Invocation call) {
        checkPairs(call);
        DataType type = new MapType(call.orderable(call.unify(0, 2)), call.unify(1, 2));
        return call.returns(
                type,
                () -> Kernels.everyRow(type, (row, out) -> {
                    RangeBuilder result = (RangeBuilder) out;
                    for (int i = 0; i < row.count(); i += 2) {
                        checkKey(row, i);
                        row.appendTo(result.child(0), i);
                        row.appendTo(result.child(1), i + 1);
                    }
                    result.endRow();
                }));
    }

    private static void checkKey(Row row, int key) {
        if (row.isNull(key)) {
            throw Condition.NULL_MAP_KEY.error("A map's key cannot be NULL.");
        }
        for (int earlier = 0; earlier < key; earlier += 2) {
            if (Ordering.compareSlots(row.base(earlier), row.slot(earlier), row.base(key), row.slot(key)) == 0) {
                throw Condition.DUPLICATED_MAP_KEY.error("The key " + row.describe(key) + " occurs twice in one map.");
            }
        }
    }

    private static void checkPairs(Invocation call) {
        if (call.count() % 2 != 0) {
            throw Condition.WRONG_NUM_ARGS.subclassError(
                    "WITHOUT_SUGGESTION",
                    "The function `" + call.name() + "` takes pairs of arguments, but has " + call.count() + ".");
        }
    }

    private static BoundScalar struct(Invocation call) {
        List<Field> fields = new ArrayList<>();
        for (int i = 0; i < call.count(); i++) {
            fields.add(new Field(Objects.requireNonNullElse(call.argument(i).name(), "col" + (i + 1)), call.type(i)));
        }
        DataType type = new StructType(fields);
        return call.returns(type, () -> (arguments, size) -> new StructVector(type, size, arguments, null));
    }

    private static BoundScalar namedStruct(Invocation call) {
        checkPairs(call);
        List<Field> fields = new ArrayList<>();
        for (int i = 0; i < call.count(); i += 2) {
            FlatVector name = call.argument(i).constant();
            if (name == null || name.isNull(0) || call.kind(i) != Kind.STRING) {
                throw call.mismatch(
                        "CREATE_NAMED_STRUCT_WITHOUT_FOLDABLE_STRING",
                        "argument " + (i + 1) + " must be a constant string");
            }
            fields.add(new Field(name.asBytes().getString(0), call.type(i + 1)));
        }
        DataType type = new StructType(fields);
        return call.returns(
                type,
                () -> (arguments, size) -> new StructVector(
                        type,
                        size,
                        IntStream.range(0, fields.size())
                                .mapToObj(i -> arguments.get(2 * i + 1))
                                .toList(),
                        null));
    }

    private static BoundScalar size(Invocation call) {
        if (call.kind(0) == Kind.VOID) {
            return call.returnsConstant(INT, null);
        }
        checkCollection(call);
        return call.returnsLong(
                INT,
                row -> (row.base(0) instanceof MapVector maps
                                ? maps.lengths()
                                : row.base(0).asArrays().lengths())
                        [row.slot(0)]);
    }

    private static void checkCollection(Invocation call) {
        if (call.kind(0) != Kind.ARRAY && call.kind(0) != Kind.MAP) {
            throw call.unexpected(0, "an array or map type");
        }
    }

    private static BoundScalar element(Invocation call, boolean fromOne) {
        checkCollection(call);
        if (call.type(0) instanceof MapType map) {
            DataType key = fromOne
                    ? Coercion.commonType(List.of(map.key(), call.type(1))).orElse(map.key())
                    : map.key();
            return call.takes(new MapType(call.orderable(key), map.value()), key)
                    .writes(map.value(), CollectionFunctions::lookUp);
        }
        if (!call.kind(1).isIntegral() && (!fromOne || call.kind(1).isNumeric())) {
            throw call.unexpected(1, "an integer type");
        }
        return call.takesAt(1, INT).writes(((ArrayType) call.type(0)).element(), (row, out) -> {
            ArrayVector arrays = row.base(0).asArrays();
            int length = arrays.lengths()[row.slot(0)];
            long index = row.getLong(1);
            if (fromOne && index == 0) {
                throw Condition.INVALID_INDEX_OF_ZERO.error(
                        "The index 0 is invalid: the first element has the index 1.");
            }
            long offset = !fromOne ? index : index > 0 ? index - 1 : length + index;
            if (offset < 0 || offset >= length) {
                Condition condition =
                        fromOne ? Condition.INVALID_ARRAY_INDEX_IN_ELEMENT_AT : Condition.INVALID_ARRAY_INDEX;
                throw condition.error(
                        "The index " + index + " is out of bounds. The array has " + length + " elements.");
            }
            out.append(arrays.elements(), arrays.starts()[row.slot(0)] + (int) offset);
        });
    }

    private static void lookUp(Row row, VectorBuilder out) {
        MapVector maps = row.base(0).asMaps();
        int start = maps.starts()[row.slot(0)];
        for (int entry = start; entry < start + maps.lengths()[row.slot(0)]; entry++) {
            if (Ordering.compare(maps.keys(), entry, row.base(1), row.slot(1)) == 0) {
                out.append(maps.values(), entry);
                return;
            }
        }
        out.appendNull();
    }

    private static DataType elementType(Invocation call) {
        if (!(call.type(0) instanceof ArrayType array)) {
            throw call.unexpected(0, "an array type");
        }
        return array.element();
    }

    private static BoundScalar sort(Invocation call) {
        DataType type = new ArrayType(call.orderable(elementType(call)));
        return call.takes(type, DataType.BOOLEAN).writes(type, (row, out) -> {
            RangeBuilder result = (RangeBuilder) out;
            ArrayVector arrays = row.base(0).asArrays();
            int start = arrays.starts()[row.slot(0)];
            int sign = row.count() == 1 || row.getLong(1) != 0 ? 1 : -1;
            IntStream.range(start, start + arrays.lengths()[row.slot(0)])
                    .boxed()
                    .sorted((a, b) -> sign * Ordering.compare(arrays.elements(), a, arrays.elements(), b))
                    .forEachOrdered(element -> result.child(0).append(arrays.elements(), element));
            result.endRow();
        });
    }

    private static BoundScalar contains(Invocation call) {
        DataType element = Coercion.commonType(List.of(elementType(call), call.type(1)))
                .orElseThrow(() ->
                        call.mismatch("ARRAY_FUNCTION_DIFF_TYPES", "the value must have the type of the elements"));
        return call.takes(new ArrayType(call.orderable(element)), element).returnsValue(DataType.BOOLEAN, row -> {
            ArrayVector arrays = row.base(0).asArrays();
            int start = arrays.starts()[row.slot(0)];
            boolean holdsNull = false;
            for (int i = start; i < start + arrays.lengths()[row.slot(0)]; i++) {
                if (Ordering.compare(arrays.elements(), i, row.base(1), row.slot(1)) == 0) {
                    return true;
                }
                holdsNull |= arrays.elements().isNull(i);
            }
            return holdsNull ? null : false;
        });
    }

    private static BoundScalar mapPart(Invocation call) {
        if (!(call.type(0) instanceof MapType map)) {
            throw call.unexpected(0, "a map type");
        }
        boolean keys = call.name().equals("map_keys");
        DataType type = new ArrayType(keys ? map.key() : map.value());
        return call.returns(type, () -> (arguments, size) -> {
            MapVector maps = arguments.get(0).asMaps();
            return new ArrayVector(
                    type, size, keys ? maps.keys() : maps.values(), maps.starts(), maps.lengths(), maps.nulls());
        });
    }

    private static BoundScalar sequence(Invocation call) {
        DataType type = Coercion.commonType(call.types().subList(0, 2)).orElse(VOID);
        if (type.kind().isIntegral() && call.unify(0, 1).kind().isIntegral()) {
            return sequence(call, 1, 1, Math::addExact);
        }
        DataType step = call.count() > 2 ? call.type(2) : Intervals.DAYS;
        if (!Coercion.isDateTime(type.kind()) || !(step instanceof IntervalType)) {
            throw call.mismatch(
                    "SEQUENCE_WRONG_INPUT_TYPES", "it takes integers, or dates or timestamps and an interval");
        }
        call.takes(type, type, step);
        boolean months = step.kind() == Kind.YEAR_MONTH_INTERVAL;
        if (type.kind() == Kind.DATE) {
            return months
                    ? sequence(call, 1, 1, Dates::plusMonths)
                    : sequence(call, MICROS_PER_DAY, MICROS_PER_DAY, (days, micros) -> days + micros / MICROS_PER_DAY);
        }
        return sequence(
                call,
                MICROS_PER_DAY,
                1,
                DateTimeArithmetic.timestampPlus(type, step, call.context().zone()));
    }

    /** Element {@code i} is the start plus {@code i} steps, and a step must be a multiple of {@code grain}. */
    private static BoundScalar sequence(Invocation call, long usualStep, long grain, LongBinaryOperator plus) {
        return call.writes(new ArrayType(call.type(0)), (row, out) -> {
            RangeBuilder result = (RangeBuilder) out;
            long start = row.getLong(0);
            long stop = row.getLong(1);
            int direction = Long.compare(stop, start);
            long step = row.count() > 2 ? row.getLong(2) : direction < 0 ? -usualStep : usualStep;
            if ((direction != 0 && Long.signum(step) != direction) || step % grain != 0) {
                throw Condition.INVALID_PARAMETER_VALUE.error("The step of `sequence` does not lead from "
                        + row.describe(0) + " to " + row.describe(1) + ".");
            }
            long count = 1;
            while (direction != 0 && reaches(plus, start, step, count, stop)) {
                if (++count > LONGEST_SEQUENCE) {
                    throw Condition.LIMIT_EXCEEDED.error(
                            "A sequence cannot have more than " + LONGEST_SEQUENCE + " elements.");
                }
            }
            for (long i = 0; i < count; i++) {
                ((LongBuilder) result.child(0)).appendLong(plus.applyAsLong(start, i * step));
            }
            result.endRow();
        });
    }

    private static boolean reaches(LongBinaryOperator plus, long start, long step, long steps, long stop) {
        try {
            return Long.compare(plus.applyAsLong(start, Math.multiplyExact(steps, step)), stop) != Long.signum(step);
        } catch (ArithmeticException e) {
            return false;
        }
    }
}
