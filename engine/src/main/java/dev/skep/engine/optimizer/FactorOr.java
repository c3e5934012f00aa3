package dev.skep.engine.optimizer;

import dev.skep.connector.DataType;
import dev.skep.engine.expression.Expression;
import dev.skep.engine.expression.Expressions;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.plan.Plans;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Turns {@code (a AND b) OR (a AND c)} into {@code a AND (b OR c)}, so that a join or a scan can use {@code a}. */
final class FactorOr implements Rule {

    @Override
    public Plan apply(Plan plan) {
        return Plans.rewriteConditions(plan, FactorOr::factor);
    }

    private static Expression factor(Expression node) {
        if (!(node instanceof Expression.Or) || !Expressions.isDeterministic(node)) {
            return node;
        }
        List<List<Expression>> branches =
                node.children().stream().map(Expressions::conjuncts).toList();
        Set<Expression> common = new LinkedHashSet<>(branches.get(0));
        branches.forEach(common::retainAll);
        // A term that may fail stays behind the terms that guard it.
        common.removeIf(term -> !isSafe(term)
                && branches.stream().anyMatch(branch -> !branch.get(0).equals(term)));
        if (common.isEmpty()) {
            return node;
        }
        List<Expression> rest = branches.stream()
                .map(branch -> Expressions.allOf(
                        branch.stream().filter(term -> !common.contains(term)).toList()))
                .toList();
        return Expressions.allOf(Terms.concat(
                List.copyOf(common), rest.contains(Terms.TRUE) ? List.of() : List.of(new Expression.Or(rest))));
    }

    private static boolean isSafe(Expression term) {
        return !Expressions.anyMatch(
                term,
                node -> node instanceof Expression.Call
                        ? !Terms.COMPARISONS.contains(Terms.operator(node))
                        : node instanceof Expression.Cast cast
                                && cast.child().type().kind() == DataType.Kind.STRING);
    }
}
