package dev.skep.engine.function;

import static dev.skep.connector.DataType.DOUBLE;

import dev.skep.connector.DataType;
import dev.skep.connector.DataType.Kind;
import dev.skep.engine.error.Condition;
import dev.skep.engine.error.SkepException;
import dev.skep.engine.function.value.ValueText;
import dev.skep.engine.vector.ConstantVector;
import dev.skep.engine.vector.FlatVector;
import dev.skep.engine.vector.Ordering;
import dev.skep.engine.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A call that is being bound: {@link #takes} chooses its argument types, and one of the other methods ends it. */
final class Invocation {
    private final String name;
    private final List<Argument> arguments;
    private final FunctionContext context;
    private final List<DataType> types = new ArrayList<>();

    Invocation(String name, List<Argument> arguments, FunctionContext context) {
        this.name = name;
        this.arguments = arguments;
        this.context = context;
        for (Argument argument : arguments) {
            types.add(Coercion.unbounded(argument.type()));
        }
    }

    String name() {
        return name;
    }

    FunctionContext context() {
        return context;
    }

    int count() {
        return arguments.size();
    }

    Argument argument(int index) {
        return arguments.get(index);
    }

    /** An argument's own type, until another is chosen for it. */
    DataType type(int index) {
        return types.get(index);
    }

    Kind kind(int index) {
        return type(index).kind();
    }

    List<DataType> types() {
        return List.copyOf(types);
    }

    /** Has the arguments cast to these types. The last type serves for all further arguments. */
    Invocation takes(DataType... wanted) {
        for (int i = 0; i < count(); i++) {
            takesAt(i, wanted[Math.min(i, wanted.length - 1)]);
        }
        return this;
    }

    Invocation takesAt(int index, DataType wanted) {
        if (!type(index).equals(wanted) && !Coercion.castsImplicitly(type(index), wanted)) {
            throw unexpected(index, "the type " + ValueText.quoted(wanted));
        }
        types.set(index, wanted);
        return this;
    }

    /** Has every {@code step}th argument from {@code first} cast to their common type, and returns that. */
    DataType unify(int first, int step) {
        List<DataType> chosen = new ArrayList<>();
        for (int i = first; i < count(); i += step) {
            chosen.add(type(i));
        }
        DataType common = Coercion.commonType(chosen)
                .orElseThrow(() -> mismatch("DATA_DIFF_TYPES", "its arguments must have one type"));
        for (int i = first; i < count(); i += step) {
            types.set(i, common);
        }
        return common;
    }

    /** The numeric type of an argument; text and NULL count as DOUBLE. */
    DataType number(int index) {
        if (kind(index) == Kind.STRING || kind(index) == Kind.VOID) {
            takesAt(index, DOUBLE);
        } else if (!kind(index).isNumeric()) {
            throw unexpected(index, "a numeric type");
        }
        return type(index);
    }

    DataType orderable(DataType type) {
        if (!Ordering.isOrderable(type)) {
            throw mismatch("INVALID_ORDERING_TYPE", "values of the type " + ValueText.quoted(type) + " have no order");
        }
        return type;
    }

    /** The value of an argument that must be the same for all rows, as the given type. */
    Vector constant(int index, DataType type) {
        FlatVector value = argument(index).constant();
        if (value == null) {
            throw mismatch("NON_FOLDABLE_INPUT", "argument " + (index + 1) + " must be a constant");
        }
        takesAt(index, type);
        return Casts.kernel(value.type(), type, CastMode.ANSI, context.zone(), null)
                .apply(List.of(value), 1);
    }

    BoundScalar returns(DataType type, Supplier<Kernel> kernels) {
        return new BoundScalar(name, types(), type, true, kernels);
    }

    /** The function, like those that the next two methods take, is shared by threads and sees no NULL. */
    BoundScalar returnsValue(DataType type, Kernels.ValueFunction function) {
        return returns(type, () -> Kernels.perValue(type, function));
    }

    BoundScalar returnsLong(DataType type, ToLongFunction<Row> function) {
        return returns(type, () -> Kernels.toLong(type, function));
    }

    BoundScalar writes(DataType type, Kernels.RowWriter writer) {
        return returns(type, () -> Kernels.perRow(type, writer));
    }

    BoundScalar returnsRandom(DataType type, Supplier<Kernel> kernels) {
        return new BoundScalar(name, types(), type, false, kernels);
    }

    BoundScalar returnsConstant(DataType type, @Nullable Object value) {
        ConstantVector constant = ConstantVector.of(type, value, 1);
        return returns(type, () -> (ignored, size) -> constant.withSize(size));
    }

    BoundAggregate accumulates(DataType type, Supplier<Accumulator> accumulators) {
        return new BoundAggregate(name, types(), type, accumulators);
    }

    SkepException unexpected(int index, String wanted) {
        return mismatch("UNEXPECTED_INPUT_TYPE", "argument " + (index + 1) + " must have " + wanted);
    }

    SkepException mismatch(String subclass, String reason) {
        String given = arguments.stream()
                .map(argument -> ValueText.quoted(argument.type()))
                .collect(Collectors.joining(", "));
        return Condition.DATATYPE_MISMATCH.subclassError(
                subclass, "Cannot apply `" + name + "` to (" + given + "): " + reason + ".");
    }
}
