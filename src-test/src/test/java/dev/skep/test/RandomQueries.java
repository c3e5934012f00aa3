package dev.skep.test;

import dev.skep.test.RandomExpressions.Kind;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Makes random queries of the tables {@code l} and {@code r}, whose rows do not depend on the order of their input. */
final class RandomQueries {
    private final RandomExpressions values;

    RandomQueries(Random random) {
        values = new RandomExpressions(random);
    }

    String expressions() {
        return Stream.generate(() -> values.ofAnyKind(3, "l"))
                .limit(8)
                .collect(Collectors.joining(", ", "SELECT l.id, ", " FROM l"));
    }

    String query() {
        return values.pick(List.<Supplier<String>>of(
                        this::join,
                        this::join,
                        this::aggregate,
                        this::window,
                        this::subquery,
                        this::subquery,
                        this::setOperation))
                .get();
    }

    private String join() {
        String type = pick("INNER", "LEFT", "RIGHT", "FULL", "LEFT SEMI", "LEFT ANTI");
        String[] visible = type.contains(" ") ? new String[] {"l"} : new String[] {"l", "r"};
        String third = type.contains(" ") ? "" : pick("", " JOIN l m ON m.j = r.i", " LEFT JOIN r m ON m.id = l.j");
        return "SELECT l.id, " + values.ofAnyKind(1, visible) + " FROM l " + type + " JOIN r ON " + link() + third
                + pick(
                        "",
                        " WHERE " + values.of(Kind.TRUTH, 2, visible),
                        " WHERE " + values.pick(List.of(visible)) + ".i > 1");
    }

    private String aggregate() {
        return "SELECT a, b, " + aggregateCall("x") + ", " + aggregateCall("x") + " FILTER (WHERE x.b2) FROM (SELECT "
                + key("l") + " AS a, " + key("l")
                + " AS b, l.b AS b2, i, j, n, s, d FROM l) x GROUP BY "
                + pick("a, b", "ROLLUP (a, b)", "CUBE (a, b)", "GROUPING SETS ((a), (b))")
                + pick("", " HAVING count(*) > 1");
    }

    private String window() {
        String partition = pick("", "PARTITION BY " + key("l") + " ");
        String ties = "ORDER BY l.j" + pick("", " DESC", " NULLS LAST");
        String call = pick(
                pick("rank()", "dense_rank()", "cume_dist()", "percent_rank()") + " OVER (" + partition + ties + ")",
                pick(
                                "row_number()",
                                "ntile(3)",
                                "lag(l.s)",
                                "lead(l.n, 2, 0)",
                                "last(l.i) IGNORE NULLS",
                                "nth_value(l.d, 2)")
                        + " OVER (" + partition + ties + ", l.id)",
                plainAggregate("l") + " OVER (" + partition + ties
                        + pick(
                                "",
                                " RANGE BETWEEN 1 PRECEDING AND 2 FOLLOWING",
                                ", l.id ROWS 2 PRECEDING",
                                ", l.id ROWS BETWEEN 1 FOLLOWING AND UNBOUNDED FOLLOWING")
                        + ")");
        return "SELECT * FROM (SELECT l.id, l.i, " + call + " AS w FROM l) " + pick("", "WHERE i > 0");
    }

    private String subquery() {
        String from = " FROM r WHERE " + pick(link(), link(), values.of(Kind.TRUTH, 1, "r"));
        String test = pick(
                "EXISTS (SELECT 1" + from + ")",
                "l.j IN (SELECT r.i" + from + ")",
                "l.i <= (SELECT " + pick("count(*)", "max(r.j)", "sum(r.n) + 1", "count(r.s) - 1") + from + ")",
                // Spark loses rows here if the correlation needs a cast.
                "l.j = (SELECT r.j FROM r WHERE " + pick("l.i = r.i", "l.s = r.s", "l.j < r.j")
                        + " ORDER BY r.id LIMIT 1)",
                "EXISTS (SELECT r.j" + from + " GROUP BY r.j HAVING count(*) > 1)");
        return pick(
                "SELECT l.id FROM l WHERE " + test,
                "SELECT l.id FROM l WHERE NOT (" + test + ")",
                "SELECT l.id FROM l WHERE l.b OR " + test,
                "SELECT l.id, x.* FROM l, LATERAL (SELECT " + aggregateCall("r") + from + ") x");
    }

    private String setOperation() {
        return "SELECT l.i, " + pick("l.b", "l.j > 1") + " FROM l " + pick("UNION", "INTERSECT", "EXCEPT")
                + pick("", " ALL") + " SELECT r.j, r.b FROM r";
    }

    private String link() {
        String equal = pick("l.i = r.i", "l.j = r.i", "l.s = r.s", "l.i <=> r.i", "l.i = r.n", "l.i < r.j");
        return pick(
                equal,
                equal + " AND " + values.of(Kind.TRUTH, 1, "l", "r"),
                "(" + equal + " AND l.b OR " + equal + " AND r.j = 2)");
    }

    private String key(String table) {
        return pick(table + ".i", table + ".s", table + ".b", values.of(Kind.TRUTH, 1, table));
    }

    private String aggregateCall(String table) {
        return pick(plainAggregate(table), "count(DISTINCT " + table + ".s)", "sum(DISTINCT " + table + ".j)");
    }

    private String plainAggregate(String table) {
        return pick("count(*)", "count(@.s)", "sum(@.i)", "sum(@.n)", "avg(@.n)", "avg(@.j)", "min(@.s)", "max(@.d)")
                .replace("@", table);
    }

    private String pick(String... choices) {
        return values.pick(List.of(choices));
    }
}
