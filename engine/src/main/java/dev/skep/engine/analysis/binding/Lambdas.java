package dev.skep.engine.analysis.binding;

import dev.skep.connector.DataType;
import dev.skep.connector.DataType.ArrayType;
import dev.skep.engine.expression.Expression;
import dev.skep.engine.expression.Expression.HigherOrder;
import dev.skep.engine.expression.Expression.Literal;
import dev.skep.engine.expression.Expression.Operation;
import dev.skep.engine.expression.Expression.StructField;
import dev.skep.engine.expression.Expression.Variable;
import dev.skep.engine.expression.Expressions;
import dev.skep.engine.function.Coercion;
import java.util.List;
import java.util.function.UnaryOperator;

/** Builds the higher-order expressions that analysis needs for its own rewrites. */
public final class Lambdas {
    private Lambdas() {}

    /** Applies to each element an expression that uses nothing else. */
    public static Expression eachElement(Expression array, UnaryOperator<Expression> mapping) {
        Variable element = new Variable(0, elementType(array));
        return transform(array, List.of(element, new Variable(1, DataType.INT)), mapping.apply(element));
    }

    /** Builds an expression that mentions a value more than once. A random one is drawn once, as a lambda's argument. */
    public static Expression once(Binder binder, Expression value, String construct, UnaryOperator<Expression> body) {
        if (Expressions.isDeterministic(value)) {
            return body.apply(Binder.repeatable(value, construct));
        }
        // The body may use the variables of lambdas around it, whose ids count up from 0.
        List<Variable> own = List.of(
                new Variable(Integer.MAX_VALUE - 1, value.type()), new Variable(Integer.MAX_VALUE, DataType.INT));
        Expression results = transform(binder.function("array", List.of(value)), own, body.apply(own.get(0)));
        return binder.operator("subscript", List.of(results, new Literal(DataType.INT, 0)));
    }

    public static Expression sortedByKey(Binder binder, Expression entries) {
        List<Variable> pair = List.of(new Variable(0, elementType(entries)), new Variable(1, elementType(entries)));
        Expression sign =
                risingWithNullsLast(binder, List.of(new StructField(pair.get(0), 0), new StructField(pair.get(1), 0)));
        return new HigherOrder(Operation.SORT, entries.type(), pair, List.of(entries, sign));
    }

    /** The sort asks only whether the first comes before the second. */
    public static Expression risingWithNullsLast(Binder binder, List<Expression> pair) {
        binder.requireOrdering(pair.get(0).type(), "A sort");
        Expression before = new Expression.Coalesce(
                List.of(binder.operator("<", pair), binder.operator("isnotnull", pair.subList(0, 1))));
        return new Expression.Case(List.of(before, new Literal(DataType.INT, -1), new Literal(DataType.INT, 0)));
    }

    public static Expression transform(Expression array, List<Variable> variables, Expression body) {
        return new HigherOrder(
                Operation.TRANSFORM, new ArrayType(Coercion.unbounded(body.type())), variables, List.of(array, body));
    }

    public static DataType elementType(Expression array) {
        return ((ArrayType) array.type()).element();
    }
}
