package dev.skep.engine.expression;

import static dev.skep.connector.DataType.BIGINT;
import static dev.skep.connector.DataType.BOOLEAN;
import static dev.skep.connector.DataType.DATE;
import static dev.skep.connector.DataType.DOUBLE;
import static dev.skep.connector.DataType.INT;
import static dev.skep.connector.DataType.STRING;
import static dev.skep.connector.DataType.TINYINT;
import static dev.skep.connector.DataType.VOID;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skep.connector.DataType;
import dev.skep.connector.DataType.DecimalType;
import dev.skep.engine.expression.Expression.ColumnRef;
import dev.skep.engine.expression.Expression.Literal;
import dev.skep.engine.function.Argument;
import dev.skep.engine.function.BoundAggregate;
import dev.skep.engine.function.BoundScalar;
import dev.skep.engine.function.EvalMode;
import dev.skep.engine.function.FunctionContext;
import dev.skep.engine.function.builtin.BuiltInFunctions;
import dev.skep.engine.function.value.Intervals;
import dev.skep.engine.function.value.TypedValue;
import dev.skep.engine.function.value.ValueText;
import dev.skep.engine.plan.Plan.AggregateCall;
import dev.skep.engine.vector.Batch;
import dev.skep.engine.vector.FlatVector;
import dev.skep.engine.vector.Vector;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Builds and evaluates expressions as the analyser would, for tests. A plain Java value stands for its literal. */
public final class Trees {
    public static final ZoneId ZONE = ZoneId.of("America/Los_Angeles");
    private static final FunctionContext CONTEXT =
            new FunctionContext(ZONE, Instant.parse("2024-03-01T02:00:00Z"), "sales", System.getProperty("user.name"));

    private Trees() {}

    /** An expression stays what it is. */
    public static Expression literal(Object value) {
        if (value instanceof Expression expression) {
            return expression;
        }
        if (value instanceof BigDecimal number) {
            return new Literal(new DecimalType(Math.max(number.precision(), number.scale()), number.scale()), number);
        }
        Map<Class<?>, DataType> types = Map.of(
                Integer.class,
                INT,
                Long.class,
                BIGINT,
                Double.class,
                DOUBLE,
                String.class,
                STRING,
                Boolean.class,
                BOOLEAN,
                LocalDate.class,
                DATE,
                Byte.class,
                TINYINT);
        return new Literal(value == null ? VOID : types.get(value.getClass()), value);
    }

    public static Expression call(String name, Object... operands) {
        List<Expression> children = Arrays.stream(operands).map(Trees::literal).toList();
        BoundScalar function = BuiltInFunctions.bindScalar(name, arguments(children), CONTEXT);
        return new Expression.Call(function, castAll(children, function.argumentTypes()));
    }

    public static AggregateCall aggregate(String name, boolean distinct, Expression filter, Object... operands) {
        List<Expression> children = Arrays.stream(operands).map(Trees::literal).toList();
        BoundAggregate function = BuiltInFunctions.bindAggregate(name, arguments(children), CONTEXT);
        return new AggregateCall(function, castAll(children, function.argumentTypes()), distinct, filter);
    }

    public static Expression cast(Object value, DataType type) {
        return cast(value, type, EvalMode.ANSI);
    }

    public static Expression cast(Object value, DataType type, EvalMode mode) {
        return new Expression.Cast(literal(value), type, mode, ZONE, null);
    }

    public static Expression interval(String text) {
        TypedValue value = Intervals.literal(text);
        return new Literal(value.type(), value.value());
    }

    public static String text(Expression expression) {
        return new ValueText(ZONE).render(Evaluator.constant(expression), 0);
    }

    public static ColumnRef column(int id, DataType type) {
        return new ColumnRef(id, "c" + id, type);
    }

    /** Evaluates an expression over vectors, which are the columns with the ids 0, 1 and so on. */
    public static List<Object> evaluate(Expression expression, Vector... columns) {
        List<ColumnRef> layout = IntStream.range(0, columns.length)
                .mapToObj(i -> column(i, columns[i].type()))
                .toList();
        return values(Evaluator.compile(expression, layout).evaluate(new Batch(List.of(columns), columns[0].size())));
    }

    public static List<Object> values(Vector vector) {
        return IntStream.range(0, vector.size()).mapToObj(vector::getObject).toList();
    }

    public static FlatVector vector(DataType type, Object... values) {
        return Vector.of(type, Arrays.asList(values));
    }

    public static void assertFails(Expression expression, String condition) {
        assertThatThrownBy(() -> text(expression)).hasMessageStartingWith("[" + condition);
    }

    private static List<Argument> arguments(List<Expression> children) {
        return children.stream()
                .map(child -> new Argument(
                        child.type(),
                        child instanceof Literal ? Evaluator.constant(child) : null,
                        child instanceof Literal,
                        null))
                .toList();
    }

    private static List<Expression> castAll(List<Expression> children, List<DataType> types) {
        return IntStream.range(0, children.size())
                .mapToObj(i -> children.get(i).type().equals(types.get(i))
                        ? children.get(i)
                        : cast(children.get(i), types.get(i)))
                .toList();
    }
}
