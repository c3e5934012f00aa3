package dev.skep.engine.optimizer;

import dev.skep.engine.expression.Expression;
import dev.skep.engine.expression.Expression.ColumnRef;
import dev.skep.engine.expression.Expression.Literal;
import dev.skep.engine.expression.Expressions;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Restates expressions over a node's output as expressions over its input. */
final class Substitution {
    /** Repeated substitution could otherwise grow an expression exponentially, or deeper than the stack. */
    private static final int LARGEST_INLINED = 100;

    private final Map<ColumnRef, Expression> definitions = new HashMap<>();

    /** Defines the leading columns, one for each value. */
    Substitution(List<ColumnRef> columns, List<? extends Expression> values) {
        for (int i = 0; i < values.size(); i++) {
            definitions.put(columns.get(i), values.get(i));
        }
    }

    /** Whether all the expression's columns are defined, by values that are safe and cheap enough to inline. */
    boolean canApply(Expression expression) {
        int added = 0;
        for (ColumnRef use : uses(List.of(expression))) {
            Expression definition = definitions.get(use);
            if (definition == null || !Expressions.isDeterministic(definition)) {
                return false;
            }
            added += size(definition) - 1;
        }
        return added == 0 || expression instanceof ColumnRef || added + size(expression) <= LARGEST_INLINED;
    }

    /** Whether inlining into all these would compute some value more than once. */
    boolean repeatsWork(List<Expression> expressions) {
        Set<ColumnRef> seen = new HashSet<>();
        for (ColumnRef use : uses(expressions)) {
            if (!(definitions.get(use) instanceof Expression.Leaf) && !seen.add(use)) {
                return true;
            }
        }
        return false;
    }

    Expression apply(Expression expression) {
        return Expressions.rewrite(
                expression, node -> node instanceof ColumnRef column ? definitions.getOrDefault(column, node) : node);
    }

    private static List<ColumnRef> uses(List<Expression> expressions) {
        List<ColumnRef> uses = new ArrayList<>();
        Deque<Expression> waiting = new ArrayDeque<>(expressions);
        while (!waiting.isEmpty()) {
            Expression next = waiting.pop();
            if (next instanceof ColumnRef column) {
                uses.add(column);
            }
            waiting.addAll(next.children());
        }
        return uses;
    }

    private static int size(Expression expression) {
        int size = 1;
        for (Expression child : expression.children()) {
            size += child instanceof Literal ? 0 : size(child);
        }
        return size;
    }
}
