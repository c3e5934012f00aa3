package dev.skep.engine.analysis;

import dev.skep.connector.DataType;
import dev.skep.engine.error.Condition;
import dev.skep.engine.expression.Expression;
import dev.skep.engine.expression.Expression.Literal;
import dev.skep.engine.function.Argument;
import dev.skep.engine.function.BoundAggregate;
import dev.skep.engine.function.FunctionRegistry;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.sql.Expr;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Resolves one function call: an aggregate, a conditional that evaluates only some arguments, or a scalar. */
final class CallResolver {
    private static final Literal NULL = new Literal(DataType.VOID, null);

    private final Analysis analysis;
    private final Binder binder;
    private final Clause clause;
    private final Expr.Call call;
    private final String name;
    private final List<Expression> values = new ArrayList<>();
    private final List<@Nullable String> valueNames = new ArrayList<>();

    CallResolver(Analysis analysis, Clause clause, Expr.Call call) {
        this.analysis = analysis;
        this.binder = analysis.binder();
        this.clause = clause;
        this.call = call;
        name = call.name().dotted().toLowerCase(Locale.ROOT);
    }

    Expression resolve() {
        Expr.Modifiers modifiers = call.modifiers();
        if (modifiers.window() != null) {
            throw Analysis.unsupported("window functions");
        }
        if (!modifiers.withinGroup().isEmpty()) {
            throw Analysis.unsupported("WITHIN GROUP");
        }
        if (FunctionRegistry.isAggregate(name)) {
            return clause.aggregate(aggregate(modifiers));
        }
        resolveArguments(new ExpressionResolver(analysis, clause));
        Expression scalar = ExpressionResolver.at(call.name().position(), this::scalar);
        if (!modifiers.equals(Expr.Modifiers.NONE)) {
            throw Condition.INVALID_SQL_SYNTAX.error(name + " at " + call.name().position()
                    + " is no aggregate, so it takes no DISTINCT, FILTER or IGNORE NULLS.");
        }
        return scalar;
    }

    private void resolveArguments(ExpressionResolver resolver) {
        for (Expr argument : call.arguments()) {
            if (argument instanceof Expr.Star star) {
                for (ExpressionResolver.Expansion column : resolver.expand(star)) {
                    values.add(column.value());
                    valueNames.add(column.name());
                }
            } else {
                values.add(resolver.resolve(argument));
                valueNames.add(ColumnNames.given(argument));
            }
        }
    }

    private List<Argument> arguments() {
        return IntStream.range(0, values.size())
                .mapToObj(i -> Binder.argument(values.get(i), valueNames.get(i)))
                .toList();
    }

    private Plan.AggregateCall aggregate(Expr.Modifiers modifiers) {
        ExpressionResolver resolver = new ExpressionResolver(
                analysis, new Clause.Plain(clause.scope(), Condition.NESTED_AGGREGATE_FUNCTION, "another aggregate"));
        if (name.equals("count") && call.arguments().isEmpty()) {
            throw Condition.WRONG_NUM_ARGS.error(
                    "count at " + call.name().position() + " needs an argument. Write count(*).");
        }
        if (!countsRows(call)) {
            resolveArguments(resolver);
        }
        if (modifiers.ignoreNulls()) {
            if (!Set.of("first", "first_value", "last", "last_value", "any_value")
                    .contains(name)) {
                throw Condition.INVALID_SQL_SYNTAX.error(
                        name + " at " + call.name().position() + " takes no IGNORE NULLS.");
            }
            values.add(new Literal(DataType.BOOLEAN, true));
            valueNames.add(null);
        }
        BoundAggregate function = ExpressionResolver.at(
                call.name().position(), () -> FunctionRegistry.bindAggregate(name, arguments(), binder.context()));
        Expression filter =
                modifiers.filter() == null ? null : binder.condition(resolver.resolve(modifiers.filter()), "FILTER");
        return new Plan.AggregateCall(
                function, binder.castAll(values, function.argumentTypes()), modifiers.distinct(), filter);
    }

    static boolean countsRows(Expr.Call call) {
        return call.name().is("count")
                && !call.modifiers().distinct()
                && call.arguments().equals(List.of(new Expr.Star(null, List.of())));
    }

    private Expression scalar() {
        return switch (name) {
            case "if" -> binder.choice(exactly(3).subList(0, 1), values.subList(1, 3), name);
            case "nvl2" ->
                binder.choice(
                        List.of(binder.operator("isnotnull", exactly(3).subList(0, 1))), values.subList(1, 3), name);
            case "nullif" -> nullIf(exactly(2).get(0), values.get(1));
            case "nullifzero" -> nullIf(exactly(1).get(0), new Literal(DataType.INT, 0));
            case "zeroifnull" -> coalesce(List.of(exactly(1).get(0), new Literal(DataType.INT, 0)));
            case "nvl", "ifnull" -> coalesce(exactly(2));
            case "coalesce" -> coalesce(values.isEmpty() ? exactly(1) : values);
            default -> binder.call(name, values, arguments());
        };
    }

    private Expression nullIf(Expression value, Expression unwanted) {
        return binder.choice(
                List.of(binder.operator("=", List.of(value, unwanted))),
                List.of(NULL, Binder.repeatable(value, name)),
                name);
    }

    private Expression coalesce(List<Expression> candidates) {
        return new Expression.Coalesce(binder.unify(candidates, name));
    }

    private List<Expression> exactly(int count) {
        if (values.size() != count) {
            throw Condition.WRONG_NUM_ARGS.error(
                    "`" + name + "` needs " + count + " arguments, but has " + values.size() + ".");
        }
        return values;
    }
}
