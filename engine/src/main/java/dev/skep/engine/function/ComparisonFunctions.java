package dev.skep.engine.function;

import static dev.skep.connector.DataType.BOOLEAN;

import dev.skep.connector.DataType;
import dev.skep.connector.DataType.StructType;
import dev.skep.engine.function.math.DecimalArithmetic;
import dev.skep.engine.vector.FlatVector;
import dev.skep.engine.vector.Layout;
import dev.skep.engine.vector.LongVector;
import dev.skep.engine.vector.Ordering;
import dev.skep.engine.vector.Vector;
import java.util.List;
import java.util.Optional;

/** Comparisons and tests for NULL. */
final class ComparisonFunctions {
    /** An operator is the set of outcomes for which it is true, as bits. */
    private static final int LESS = 1;

    private static final int EQUAL = 2;
    private static final int GREATER = 4;

    static final Family<BoundScalar> FAMILY = new Family<BoundScalar>("comparison")
            .define(
                    "= == != <> < <= > >= <=>",
                    "a, b",
                    "Compares two values. `<=>` is `=`, but takes NULL as a value.",
                    ComparisonFunctions::compare)
            .define("equal_null", "a, b", "Whether two values are equal or both NULL.", call -> call.delegate("<=>", 0))
            .define(
                    "not !",
                    "condition",
                    "Negates a condition.",
                    call -> call.takes(BOOLEAN).returns(BOOLEAN, () -> Kernels.mapLongs(BOOLEAN, value -> value ^ 1)))
            .define("isnull", "expr", "Whether a value is NULL.", call -> call.returns(BOOLEAN, () -> nullTest(true)))
            .define(
                    "isnotnull",
                    "expr",
                    "Whether a value is not NULL.",
                    call -> call.returns(BOOLEAN, () -> nullTest(false)))
            .define("greatest", "a, b[, ...]", "The greatest argument that is not NULL.", call -> extreme(call, 1))
            .define("least", "a, b[, ...]", "The least argument that is not NULL.", call -> extreme(call, -1));

    private ComparisonFunctions() {}

    private static BoundScalar compare(Invocation call) {
        DecimalArithmetic.narrowLiterals(call);
        DataType type = call.orderable(comparedAs(call.type(0), call.type(1))
                .orElseThrow(() -> call.mismatch("BINARY_OP_DIFF_TYPES", "the operands have incompatible types")));
        call.takes(type);
        int outcomes = switch (call.name()) {
            case "<" -> LESS;
            case "<=" -> LESS | EQUAL;
            case ">" -> GREATER;
            case ">=" -> GREATER | EQUAL;
            case "!=", "<>" -> LESS | GREATER;
            default -> EQUAL;
        };
        boolean nullSafe = call.name().equals("<=>");
        return call.returns(BOOLEAN, () -> new Comparison(outcomes, nullSafe));
    }

    /** Structs compare by position, whatever their fields are called. */
    private static Optional<DataType> comparedAs(DataType left, DataType right) {
        List<DataType> fields = Layout.childTypes(right);
        boolean structs = left instanceof StructType struct
                && right instanceof StructType
                && struct.fields().size() == fields.size();
        return Coercion.commonType(List.of(left, structs ? Coercion.withChildren(left, fields) : right));
    }

    private static Kernel nullTest(boolean whenNull) {
        Scratch scratch = new Scratch();
        return (arguments, size) -> {
            boolean[] nulls = scratch.anyNull(arguments, size);
            long[] out = scratch.longs(size);
            for (int row = 0; row < size; row++) {
                out[row] = (nulls != null && nulls[row]) == whenNull ? 1 : 0;
            }
            return new LongVector(BOOLEAN, size, out, null);
        };
    }

    private static BoundScalar extreme(Invocation call, int sign) {
        boolean hasText = call.types().contains(DataType.STRING);
        DataType type = call.orderable(call.unify(0, 1));
        if (hasText && type.kind() != DataType.Kind.STRING) {
            throw call.mismatch("DATA_DIFF_TYPES", "strings cannot be mixed with other types");
        }
        return call.returns(
                type,
                () -> Kernels.everyRow(type, (row, out) -> {
                    int best = 0;
                    for (int i = 1; i < row.count(); i++) {
                        if (!row.isNull(i)
                                && (row.isNull(best)
                                        || sign
                                                        * Ordering.compareSlots(
                                                                row.base(i),
                                                                row.slot(i),
                                                                row.base(best),
                                                                row.slot(best))
                                                > 0)) {
                            best = i;
                        }
                    }
                    row.appendTo(out, best);
                }));
    }

    private static final class Comparison implements Kernel {
        private final int outcomes;
        private final boolean nullSafe;
        private final Scratch scratch = new Scratch();

        Comparison(int outcomes, boolean nullSafe) {
            this.outcomes = outcomes;
            this.nullSafe = nullSafe;
        }

        @Override
        public Vector apply(List<Vector> arguments, int size) {
            FlatVector left = Kernels.slots(arguments.get(0));
            FlatVector right = Kernels.slots(arguments.get(1));
            int leftMask = Kernels.mask(arguments.get(0));
            int rightMask = Kernels.mask(arguments.get(1));
            boolean[] nulls = scratch.anyNull(arguments, size);
            long[] out = scratch.longs(size);
            if (left instanceof LongVector longs) {
                compareLongs(longs.values(), leftMask, right.asLongs().values(), rightMask, out, size);
            } else {
                for (int row = 0; row < size; row++) {
                    if (nulls == null || !nulls[row]) {
                        int order = Ordering.compareSlots(left, row & leftMask, right, row & rightMask);
                        out[row] = (outcomes >> (Integer.signum(order) + 1)) & 1;
                    }
                }
            }
            for (int row = 0; nullSafe && nulls != null && row < size; row++) {
                if (nulls[row]) {
                    out[row] = left.isNull(row & leftMask) && right.isNull(row & rightMask) ? 1 : 0;
                }
            }
            return new LongVector(BOOLEAN, size, out, nullSafe ? null : nulls);
        }

        private void compareLongs(long[] left, int leftMask, long[] right, int rightMask, long[] out, int size) {
            for (int row = 0; row < size; row++) {
                long a = left[row & leftMask];
                long b = right[row & rightMask];
                out[row] = (outcomes >> ((a >= b ? 1 : 0) + (a > b ? 1 : 0))) & 1;
            }
        }
    }
}
