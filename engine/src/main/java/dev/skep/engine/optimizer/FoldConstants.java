package dev.skep.engine.optimizer;

import static dev.skep.engine.optimizer.Terms.FALSE;
import static dev.skep.engine.optimizer.Terms.TRUE;

import dev.skep.engine.error.SkepException;
import dev.skep.engine.expression.Evaluator;
import dev.skep.engine.expression.Expression;
import dev.skep.engine.expression.Expression.Literal;
import dev.skep.engine.expression.Expressions;
import dev.skep.engine.function.Coercion;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.plan.Plans;
import java.util.ArrayList;
import java.util.List;

/** Computes constant expressions once, and drops the terms and branches that constants decide. */
final class FoldConstants implements Rule {

    @Override
    public Plan apply(Plan plan) {
        return Plans.rewrite(plan, node -> {
            Plan folded =
                    Plans.mapExpressions(node, expression -> Expressions.rewrite(expression, FoldConstants::fold));
            return folded instanceof Plan.Where where && where.condition().equals(TRUE) ? where.input() : folded;
        });
    }

    private static Expression fold(Expression node) {
        if (node instanceof Expression.Leaf) {
            return node;
        } else if (node instanceof Expression.And) {
            return logical(node, TRUE, FALSE);
        } else if (node instanceof Expression.Or) {
            return logical(node, FALSE, TRUE);
        } else if (node instanceof Expression.Case choice) {
            return choice(choice);
        }
        return !node.type().kind().isNested() && Expressions.isConstant(node) ? evaluate(node) : node;
    }

    private static Expression evaluate(Expression constant) {
        try {
            Object value = Evaluator.constant(constant).getObject(0);
            // A STRING may hold bytes that are not UTF-8, which a Java string would lose.
            boolean lossy = value instanceof String text && text.indexOf('\uFFFD') >= 0;
            return lossy ? constant : new Literal(Coercion.unbounded(constant.type()), value);
        } catch (SkepException e) {
            // It must fail only if a row reaches it.
            return constant;
        }
    }

    private static Expression logical(Expression node, Literal neutral, Literal deciding) {
        if (node.children().contains(deciding)) {
            return deciding;
        }
        List<Expression> terms =
                node.children().stream().filter(term -> !term.equals(neutral)).toList();
        return terms.isEmpty() ? neutral : terms.size() == 1 ? terms.get(0) : node.withChildren(terms);
    }

    private static Expression choice(Expression.Case choice) {
        List<Expression> children = choice.children();
        List<Expression> kept = new ArrayList<>();
        int at = 0;
        for (; at < children.size() - 1 && !children.get(at).equals(TRUE); at += 2) {
            if (!(children.get(at) instanceof Literal)) {
                kept.addAll(children.subList(at, at + 2));
            }
        }
        kept.add(children.get(Math.min(at + 1, children.size() - 1)));
        return kept.size() == 1 ? kept.get(0) : new Expression.Case(kept);
    }
}
