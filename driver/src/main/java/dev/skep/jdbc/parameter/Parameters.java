package dev.skep.jdbc.parameter;

import static java.util.Objects.requireNonNull;

import dev.skep.connector.DataType;
import dev.skep.connector.DataType.DecimalType;
import dev.skep.engine.error.Condition;
import dev.skep.engine.expression.Expression.Literal;
import dev.skep.engine.vector.DoubleBuilder;
import dev.skep.engine.vector.Layout;
import dev.skep.engine.vector.LongBuilder;
import dev.skep.engine.vector.LongValues;
import dev.skep.engine.vector.VectorBuilder;
import dev.skep.jdbc.error.SqlErrors;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The current values of a statement's parameters, numbered from 0. Primitives stay unboxed. */
public final class Parameters {
    /** The widest type of each scale, so that a batch's decimals share their type. */
    private static final List<DecimalType> SHORT_DECIMALS = IntStream.rangeClosed(0, DecimalType.MAX_LONG_PRECISION)
            .mapToObj(scale -> new DecimalType(DecimalType.MAX_LONG_PRECISION, scale))
            .toList();

    private final @Nullable DataType[] types;
    private final long[] longs;
    private final double[] doubles;
    private final @Nullable Object[] objects;

    public Parameters(int count) {
        types = new DataType[count];
        longs = new long[count];
        doubles = new double[count];
        objects = new Object[count];
    }

    public int count() {
        return types.length;
    }

    /** VOID for NULL, which fits any column. */
    DataType type(int index) {
        return requireNonNull(types[index]);
    }

    public void setLong(int index, DataType type, long value) {
        types[index] = type;
        longs[index] = value;
    }

    public void setDouble(int index, DataType type, double value) {
        types[index] = type;
        doubles[index] = value;
    }

    /** Takes the Java class that the type's kind names. */
    public void setObject(int index, DataType type, @Nullable Object value) {
        if (value == null) {
            types[index] = DataType.VOID;
        } else if (value instanceof String || value instanceof byte[]) {
            types[index] = type;
            objects[index] = value;
        } else if (Layout.of(type) == Layout.LONG) {
            setLong(index, type, LongValues.encode(type, value));
        } else if (Layout.of(type) == Layout.DOUBLE) {
            setDouble(index, type, ((Number) value).doubleValue());
        } else {
            types[index] = type;
            objects[index] = value;
        }
    }

    public void setDecimal(int index, BigDecimal value) {
        int scale = value.scale();
        if (scale >= 0 && Math.max(scale, value.precision()) <= DecimalType.MAX_LONG_PRECISION) {
            setLong(
                    index,
                    SHORT_DECIMALS.get(scale),
                    value.scaleByPowerOfTen(scale).longValue());
        } else {
            Literal literal = JavaValues.decimal(value);
            setObject(index, literal.type(), literal.value());
        }
    }

    public void clear() {
        Arrays.fill(types, null);
    }

    public void requireAllSet() throws SQLException {
        for (int i = 0; i < types.length; i++) {
            if (types[i] == null) {
                throw SqlErrors.of(Condition.UNBOUND_SQL_PARAMETER, "Parameter " + (i + 1) + " has not been set.");
            }
        }
    }

    /** The builder has the parameter's type, unless the parameter is NULL. */
    void appendTo(int index, VectorBuilder builder) {
        if (type(index).kind() == DataType.Kind.VOID) {
            builder.appendNull();
        } else if (builder instanceof LongBuilder longBuilder) {
            longBuilder.appendLong(longs[index]);
        } else if (builder instanceof DoubleBuilder doubleBuilder) {
            doubleBuilder.appendDouble(doubles[index]);
        } else {
            builder.appendObject(objects[index]);
        }
    }

    public List<Literal> literals() {
        List<Literal> literals = new ArrayList<>();
        for (int i = 0; i < types.length; i++) {
            VectorBuilder builder = VectorBuilder.of(type(i));
            appendTo(i, builder);
            Object value = builder.build().getObject(0);
            literals.add(
                    value instanceof BigDecimal decimal ? JavaValues.decimal(decimal) : new Literal(type(i), value));
        }
        return literals;
    }
}
