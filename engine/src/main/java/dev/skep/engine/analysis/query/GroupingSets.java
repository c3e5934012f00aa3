package dev.skep.engine.analysis.query;

import dev.skep.engine.error.Condition;
import dev.skep.engine.expression.Expression;
import dev.skep.engine.sql.Expr;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The sets of keys that ROLLUP, CUBE and GROUPING SETS stand for. */
final class GroupingSets {
    private static final int MAX_SETS = 4096;

    private final Function<Expr, Expression> keys;

    /** {@code keys} resolves a key and adds it to the aggregation. */
    GroupingSets(Function<Expr, Expression> keys) {
        this.keys = keys;
    }

    static boolean occurIn(List<Expr> groupBy) {
        return groupBy.stream().anyMatch(key -> key instanceof Expr.Grouping || key instanceof Expr.ListedGrouping);
    }

    /** Every way to take one set from each of the terms. */
    List<Set<Expression>> of(List<Expr> terms) {
        List<Set<Expression>> sets = List.of(Set.of());
        for (Expr term : terms) {
            sets = product(sets, of(term));
        }
        return sets;
    }

    private List<Set<Expression>> of(Expr term) {
        if (term instanceof Expr.ListedGrouping listed) {
            Set<Expression> named = listed.keys().stream().map(keys).collect(Collectors.toSet());
            List<Set<Expression>> sets = of(listed.sets());
            if (!sets.stream().allMatch(named::containsAll)) {
                throw Condition.GROUPING_COLUMN_MISMATCH.error(
                        "GROUPING SETS has a key that GROUP BY does not list before it.");
            }
            return sets;
        }
        if (!(term instanceof Expr.Grouping grouping)) {
            return List.of(Set.of(keys.apply(term)));
        }
        List<Set<Expression>> sets =
                new ArrayList<>(grouping.kind() == Expr.GroupingKind.SETS ? List.of() : List.of(Set.of()));
        for (List<Expr> element : grouping.elements()) {
            List<Set<Expression>> own = of(element);
            sets.addAll(
                    switch (grouping.kind()) {
                        case SETS -> own;
                        case ROLLUP -> product(List.of(sets.get(sets.size() - 1)), own);
                        case CUBE -> product(sets, own);
                    });
            checkCount(sets.size());
        }
        return sets;
    }

    private static List<Set<Expression>> product(List<Set<Expression>> firsts, List<Set<Expression>> seconds) {
        checkCount(firsts.size() * seconds.size());
        List<Set<Expression>> sets = new ArrayList<>();
        for (Set<Expression> first : firsts) {
            for (Set<Expression> second : seconds) {
                Set<Expression> both = new HashSet<>(first);
                both.addAll(second);
                sets.add(both);
            }
        }
        return sets;
    }

    private static void checkCount(int sets) {
        if (sets > MAX_SETS) {
            throw Condition.STATEMENT_TOO_COMPLEX.error(
                    "GROUP BY stands for more than " + MAX_SETS + " grouping sets.");
        }
    }
}
