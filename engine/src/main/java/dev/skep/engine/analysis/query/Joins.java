package dev.skep.engine.analysis.query;

import dev.skep.connector.DataType;
import dev.skep.connector.DataType.Kind;
import dev.skep.engine.analysis.binding.Binder;
import dev.skep.engine.analysis.context.Analysis;
import dev.skep.engine.analysis.context.Scope;
import dev.skep.engine.analysis.context.ScopedPlan;
import dev.skep.engine.analysis.expression.CharPadding;
import dev.skep.engine.analysis.expression.Clause;
import dev.skep.engine.analysis.expression.DerivedColumns;
import dev.skep.engine.analysis.expression.ExpressionResolver;
import dev.skep.engine.error.Condition;
import dev.skep.engine.error.Suggestions;
import dev.skep.engine.expression.Expression;
import dev.skep.engine.expression.Expression.ColumnRef;
import dev.skep.engine.expression.Expressions;
import dev.skep.engine.function.value.ValueText;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.plan.Plan.JoinType;
import dev.skep.engine.sql.Expr;
import dev.skep.engine.sql.Name;
import dev.skep.engine.sql.Relation;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Analyses one join of a FROM clause, whose sides are analysed already. */
public final class Joins {
    private final Analysis analysis;
    private final ScopedPlan left;
    private final ScopedPlan right;
    private final JoinType type;

    public Joins(Analysis analysis, ScopedPlan left, ScopedPlan right, Relation.JoinKind kind) {
        this.analysis = analysis;
        this.left = left;
        this.right = right;
        type = kind == Relation.JoinKind.CROSS ? JoinType.INNER : JoinType.valueOf(kind.name());
    }

    /** Throws for the kinds of join that NATURAL or LATERAL do not go with. */
    static void check(Relation.Join join, boolean lateral) {
        Relation.JoinKind kind = join.kind();
        boolean filters = kind == Relation.JoinKind.SEMI || kind == Relation.JoinKind.ANTI;
        if (join.natural() && (lateral || filters || kind == Relation.JoinKind.CROSS)) {
            throw Condition.INCOMPATIBLE_JOIN_TYPES.error(
                    "A NATURAL join cannot be " + (lateral ? "LATERAL" : kind) + ".");
        }
        if (join.natural() && (join.on() != null || !join.using().isEmpty())) {
            throw Condition.PARSE_SYNTAX_ERROR.error("A NATURAL join takes neither ON nor USING.");
        }
        if (lateral && !join.using().isEmpty()) {
            throw Analysis.unsupported("a LATERAL join with USING");
        }
        if (lateral && (filters || kind == Relation.JoinKind.RIGHT || kind == Relation.JoinKind.FULL)) {
            throw Condition.INVALID_LATERAL_JOIN_TYPE.error(
                    "A LATERAL join is INNER, CROSS or LEFT, not " + kind + ".");
        }
    }

    public ScopedPlan on(@Nullable Expr on, DerivedColumns subqueries) {
        Scope both = left.scope().and(right.scope());
        Expression condition = on == null
                ? Binder.TRUE
                : ExpressionResolver.ofFilter(analysis, Clause.Plain.of(both, subqueries, "ON"))
                        .resolve(on);
        if (condition.type().kind() != Kind.BOOLEAN && condition.type().kind() != Kind.VOID) {
            throw Condition.JOIN_CONDITION_IS_NOT_BOOLEAN_TYPE.error(
                    "ON needs a BOOLEAN condition, not " + ValueText.quoted(condition.type()) + ".");
        }
        return new ScopedPlan(
                join(analysis.binder().cast(condition, DataType.BOOLEAN), subqueries),
                type.outputsRight() ? both : left.scope());
    }

    private Plan join(Expression condition, DerivedColumns subqueries) {
        if (subqueries.isEmpty()) {
            return new Plan.Join(left.plan(), right.plan(), type, condition);
        }
        if (type == JoinType.INNER) {
            Plan pairs = new Plan.Join(left.plan(), right.plan(), type, Binder.TRUE);
            return new Plan.Where(subqueries.provide(pairs, List.of(condition)), condition);
        }
        Plan leftPlan = subqueries.provideApartFrom(left.plan(), right.plan());
        Plan rightPlan = subqueries.provideApartFrom(right.plan(), leftPlan);
        if (!subqueries.isEmpty()) {
            throw Analysis.unsupported("a subquery that uses both sides in the condition of a " + type + " join");
        }
        return new Plan.Join(leftPlan, rightPlan, type, condition);
    }

    ScopedPlan natural() {
        Set<String> rightNames = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        right.scope().visible().forEach(column -> rightNames.add(column.name()));
        return using(left.scope().visible().stream()
                .map(ColumnRef::name)
                .filter(rightNames::remove)
                .toList());
    }

    /** Each pair of keys gives one column, ahead of the rest. A key that gives none is left to its qualified name. */
    ScopedPlan using(List<String> names) {
        List<Expression> equalities = new ArrayList<>();
        List<Scope.Column> keys = new ArrayList<>();
        List<Scope.Column> hidden = new ArrayList<>();
        Set<Scope.Column> paired = new HashSet<>();
        List<Expression> merged = new ArrayList<>();
        for (String name : names) {
            Scope.Column leftKey = key(left, name, "left");
            Scope.Column rightKey = key(right, name, "right");
            List<Expression> pair = List.of(leftKey.ref(), rightKey.ref());
            equalities.add(analysis.binder().operator("=", CharPadding.align(analysis, pair)));
            paired.addAll(List.of(leftKey, rightKey));
            if (type == JoinType.FULL) {
                Expression either = new Expression.Coalesce(analysis.binder().unify(pair, "USING"));
                merged.add(either);
                keys.add(new Scope.Column(
                        List.of(), analysis.columnFor(either, leftKey.ref().name()), false));
                hidden.addAll(List.of(leftKey.hide(), rightKey.hide()));
            } else {
                keys.add(type == JoinType.RIGHT ? rightKey : leftKey);
                if (type.outputsRight()) {
                    hidden.add((type == JoinType.RIGHT ? leftKey : rightKey).hide());
                }
            }
        }
        Plan plan = new Plan.Join(left.plan(), right.plan(), type, Expressions.allOf(equalities));
        if (!merged.isEmpty()) {
            plan = DerivedColumns.append(
                    plan, merged, keys.stream().map(Scope.Column::ref).toList());
        }
        Scope sides = type.outputsRight() ? left.scope().and(right.scope()) : left.scope();
        List<Scope.Column> columns = new ArrayList<>(hidden);
        columns.addAll(keys);
        sides.columns().stream().filter(column -> !paired.contains(column)).forEach(columns::add);
        return new ScopedPlan(plan, new Scope(columns));
    }

    private static Scope.Column key(ScopedPlan side, String name, String which) {
        List<Scope.Column> found = side.scope().named(List.of(), name);
        if (found.isEmpty()) {
            throw Condition.UNRESOLVED_USING_COLUMN_FOR_JOIN.error(
                    "The " + which + " side of the join has no column " + Name.quote(name) + " for USING."
                            + Suggestions.didYouMean(name, side.scope().names()));
        }
        if (found.size() > 1) {
            throw Condition.AMBIGUOUS_REFERENCE.error("The " + which + " side of the join has several columns named "
                    + Name.quote(name) + ". Join with ON.");
        }
        return found.get(0);
    }
}
