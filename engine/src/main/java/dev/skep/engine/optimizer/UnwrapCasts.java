package dev.skep.engine.optimizer;

import dev.skep.connector.DataType;
import dev.skep.connector.DataType.Kind;
import dev.skep.engine.config.StoreAssignmentPolicy;
import dev.skep.engine.expression.Evaluator;
import dev.skep.engine.expression.Expression;
import dev.skep.engine.expression.Expression.Literal;
import dev.skep.engine.function.Coercion;
import dev.skep.engine.function.EvalMode;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.plan.Plans;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns {@code CAST(x AS BIGINT) = 5L} into {@code x = 5} where both casts are exact, so that the comparison can be
 * tested against statistics.
 */
final class UnwrapCasts implements Rule {

    @Override
    public Plan apply(Plan plan) {
        return Plans.rewriteConditions(plan, UnwrapCasts::unwrap);
    }

    private static Expression unwrap(Expression node) {
        boolean compares = node instanceof Expression.In || Terms.COMPARISONS.contains(Terms.operator(node));
        List<Expression> subjects = compares
                ? node.children().stream()
                        .filter(child -> !(child instanceof Literal))
                        .toList()
                : List.of();
        if (subjects.size() != 1
                || !(subjects.get(0) instanceof Expression.Cast cast)
                || !isExact(cast.child().type(), cast.type())) {
            return node;
        }
        DataType type = cast.child().type();
        List<Expression> operands = new ArrayList<>();
        for (Expression child : node.children()) {
            Expression operand = child instanceof Literal literal ? narrow(literal, type, cast.zone()) : cast.child();
            if (operand == null) {
                return node;
            }
            operands.add(operand);
        }
        return node instanceof Expression.In
                ? node.withChildren(operands)
                : Terms.compare(Terms.operator(node), operands.get(0), operands.get(1));
    }

    /** The same number in the narrower type, or null if that has none. */
    private static @Nullable Literal narrow(Literal wide, DataType type, ZoneId zone) {
        Literal narrow = convert(wide, type, zone);
        return convert(narrow, wide.type(), zone).equals(wide) ? narrow : null;
    }

    private static Literal convert(Literal value, DataType type, ZoneId zone) {
        return new Literal(
                type,
                Evaluator.constant(new Expression.Cast(value, type, EvalMode.TRY, zone, null))
                        .getObject(0));
    }

    /** Whether the cast keeps every value, and so their order. */
    private static boolean isExact(DataType from, DataType to) {
        if (to.kind() == Kind.DOUBLE) {
            return from.kind() == Kind.FLOAT || (from.kind().isIntegral() && from.kind() != Kind.BIGINT);
        }
        boolean exactTypes = from.kind().isNumeric()
                && to.kind().isNumeric()
                && !from.kind().isFloating()
                && !to.kind().isFloating();
        return exactTypes && Coercion.canStore(from, to, StoreAssignmentPolicy.STRICT);
    }
}
