package dev.skep.test;

import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Random queries and changes of two {@link RandomTable}s. Where the dialects differ, the text has {@code «Skep's¦DuckDB's»}.
 * Constants come from the rows, so that they fall on the edges of row groups.
 */
final class RandomStatements {
    private static final Pattern DIALECTS = Pattern.compile("«([^¦]*)¦([^»]*)»");

    /** What can be compared, with {@code @} for the table's alias. */
    private static final List<String> FLAT = List.of(
            "@.id",
            "@.y",
            "@.i",
            "@.j",
            "@.n",
            "@.w",
            "@.f",
            "@.g",
            "@.s",
            "@.u",
            "@.d",
            "@.t",
            "@.b",
            "@.p",
            "@.q",
            "@.e",
            "@.v",
            "@.k",
            // The optimiser looks through these for the column's own range.
            "@.i::BIGINT",
            "@.y::DOUBLE",
            "@.n::DECIMAL(12,4)",
            "@.n::DOUBLE",
            "@.g::DOUBLE",
            "@.e::DATE",
            "year(@.d)",
            "year(@.k)",
            "(@.i + 5)",
            "(- @.j)",
            "coalesce(@.p, 1)",
            "substr(@.u, 1, 6)");

    private static final List<String> NESTED = List.of(
            "hex(@.x)",
            "(@.x < unhex('80'))",
            "«size¦len»(@.a)",
            "«get(@.a, 0)¦@.a[1]»",
            "«get(@.a, 2)¦@.a[3]»",
            "«size¦cardinality»(@.m)::INT",
            "@.m['k']",
            "(@.o IS NULL)",
            "@.o.x",
            "«size¦len»(@.o.z)",
            "«get(@.o.z, 0)¦@.o.z[1]».k",
            "(«get(@.o.z, 1)¦@.o.z[2]» IS NULL)",
            "«get(@.o.z, 2)¦@.o.z[3]».v");

    private final Random random;
    private final Database duck;
    private final RandomTable left;
    private final RandomTable right;
    private int nextId = 1_000_000;

    RandomStatements(Random random, Database duck, RandomTable left, RandomTable right) {
        this.random = random;
        this.duck = duck;
        this.left = left;
        this.right = right;
    }

    static String forSkep(String sql) {
        return DIALECTS.matcher(sql).replaceAll("$1");
    }

    static String forDuckDb(String sql) {
        return DIALECTS.matcher(sql).replaceAll("$2");
    }

    static String allRows(RandomTable table) {
        return "SELECT "
                + values(table).stream().map(value -> shown(value, table)).collect(Collectors.joining(", ")) + " FROM "
                + table.name;
    }

    String query() throws SQLException {
        RandomTable table = random.nextInt(3) == 0 ? right : left;
        String value = value(table);
        String from = " FROM " + table.name + " WHERE " + condition(table, random.nextInt(3));
        return switch (random.nextInt(9)) {
            case 0, 1 -> "SELECT id, " + shown(value, table) + ", " + shown(value(table), table) + from;
            case 2 -> "SELECT " + aggregate(table) + ", " + aggregate(table) + from;
            case 3 ->
                "SELECT " + shown(value, table) + ", " + aggregate(table) + ", " + aggregate(table) + from
                        + " GROUP BY 1" + pick("", ", q", ", i, b");
            case 4 ->
                "SELECT id" + from + " ORDER BY " + of(value, table)
                        + pick(" NULLS FIRST", " DESC NULLS LAST", " NULLS LAST") + ", id LIMIT "
                        + pick("1", "70", "3000");
            case 5 ->
                "SELECT id, " + pick("rank()", "count(*)", "sum(n)", "max(u)") + " OVER (PARTITION BY "
                        + of(value(table), table) + " ORDER BY " + of(value, table) + " NULLS FIRST)" + from;
            case 6 ->
                "SELECT l.id FROM l WHERE " + pick("", "NOT ")
                        + pick("EXISTS (SELECT 1 FROM r WHERE " + link() + " AND ", inSubquery()) + condition(right, 0)
                        + ")";
            default ->
                "SELECT l.p, count(*), sum(l.id), sum(r.id), " + aggregate(left) + ", " + aggregate(right) + " FROM l "
                        + pick("", "LEFT ", "RIGHT ", "FULL ") + "JOIN r ON " + link() + " AND l.id % 16 = r.id % 16"
                        + pick("", " WHERE " + condition(left, 1), " WHERE " + condition(right, 0)) + " GROUP BY l.p";
        };
    }

    /** A change of the left table. Ids stay distinct. */
    String change() throws SQLException {
        String narrow = condition(left, 1) + " AND l.id % " + pick("1", "3", "50") + " = 0";
        nextId += 1_000_000;
        return switch (random.nextInt(6)) {
            case 0 -> "DELETE FROM l WHERE " + narrow + " AND l.id % 2 = 0";
            case 1 ->
                "INSERT INTO l SELECT "
                        + left.join(column -> column.name().equals("id")
                                ? "row_number() OVER (ORDER BY id) + " + nextId
                                : column.name())
                        + " FROM l WHERE " + narrow + " AND l.id < 3000";
            case 2 -> "«OPTIMIZE l¦DELETE FROM l WHERE false»";
            case 3 ->
                "MERGE INTO l USING (SELECT * FROM r WHERE " + condition(right, 0)
                        + ") r ON l.id = r.id WHEN MATCHED AND " + condition(left, 0)
                        + " AND l.id % 2 = 1 THEN DELETE WHEN MATCHED THEN UPDATE SET " + assignment("r")
                        + " WHEN NOT MATCHED THEN INSERT (id, w, s, t, q) VALUES (r.id, r.w, r.s, r.t, r.q)";
            default -> "UPDATE l SET " + assignment("l") + " WHERE " + narrow;
        };
    }

    private String assignment(String source) {
        return pick(
                        "i = @.y::INT + 1",
                        "s = upper(@.u)",
                        "p = @.i % 3",
                        "q = NULL",
                        "w = @.n, b = NOT @.b",
                        "d = @.d + 1, f = @.g",
                        left.format.nests ? "a = «array(@.i, NULL)¦[@.i, NULL]», m = NULL" : "u = @.s")
                .replace("@", source);
    }

    private String inSubquery() {
        String value = pick(FLAT.toArray(String[]::new));
        return of(value, left) + " IN (SELECT " + of(value, right) + " FROM r WHERE ";
    }

    private String link() {
        return pick(
                "l.id = r.i",
                "l.i = r.id",
                "l.y = r.i",
                "l.j = r.j",
                "l.n = r.i",
                "l.w = r.w",
                "l.f = r.f",
                "l.g = r.f",
                "l.s = r.s",
                "l.u = r.u",
                "l.d = r.d",
                "l.t = r.t",
                "l.p = r.y",
                "l.e = r.e",
                "l.k = r.d",
                "l.q = r.q AND l.i = r.i",
                "l.i IS NOT DISTINCT FROM r.y");
    }

    private String aggregate(RandomTable table) {
        String value = value(table);
        return of(
                pick(
                        "count(*)",
                        "count(" + value + ")",
                        "count(DISTINCT " + value + ")",
                        "sum(@." + pick("y", "i", "n", "w", "g") + ")",
                        shown(pick("min(", "max(") + value + ")", table),
                        "sum(@.id) FILTER (WHERE @.b)"),
                table);
    }

    private String condition(RandomTable table, int depth) throws SQLException {
        if (depth > 0) {
            return pick("", "", "NOT ") + "(" + condition(table, depth - 1) + pick(" AND ", " OR ")
                    + condition(table, random.nextInt(depth)) + ")";
        }
        String value = of(value(table), table);
        String constant = constant(value, table);
        return value
                + switch (random.nextInt(8)) {
                    case 0 -> pick(" IS NULL", " IS NOT NULL");
                    case 1 ->
                        pick(" IN (", " NOT IN (") + constant + ", " + constant(value, table) + pick("", "", ", NULL")
                                + ")";
                    case 2 -> pick(" BETWEEN ", " NOT BETWEEN ") + constant + " AND " + constant(value, table);
                    case 3 ->
                        value.matches("\\w\\.[suq]")
                                ? " LIKE " + pick("'a%'", "'key-1%'", "'%b'", "'long%'", "'😀%'")
                                : pick(" IS DISTINCT FROM ", " IS NOT DISTINCT FROM ") + constant;
                    default -> pick(" = ", " = ", " != ", " < ", " <= ", " > ", " >= ") + constant;
                };
    }

    /** One of the values, an extreme, or a neighbour of those that no row may have. */
    private String constant(String value, RandomTable table) throws SQLException {
        String chosen = pick(
                "min(" + value + ")",
                "max(" + value + ")",
                "arg_min(" + value + ", hash(id + " + random.nextInt(1000) + "))",
                "arg_max(" + value + ", id % 1000 * 100 + id // 1000)");
        List<String> found = duck.run(
                        forDuckDb("SELECT " + chosen + "::STRING, typeof(" + chosen + ") FROM " + table.name))
                .get(0);
        String text = found.get(0);
        String type = found.get(1);
        if (text == null) {
            return "NULL";
        } else if (type.equals("VARCHAR")) {
            String near = (text + pick("", "", "!")).replace("'", "''");
            return "«'" + near.replace("\\", "\\\\") + "'¦'" + near + "'»";
        } else if (type.startsWith("TIMESTAMP")) {
            return (type.equals("TIMESTAMP") ? "(«TIMESTAMP_NTZ¦TIMESTAMP» '" : "(«TIMESTAMP¦TIMESTAMPTZ» '") + text
                    + "'" + pick("", " + INTERVAL 1 MICROSECOND", " - INTERVAL 1 MICROSECOND") + ")";
        } else if (type.equals("DATE")) {
            return pick("DATE '" + text + "'", "(DATE '" + text + "' - 1)", "TIMESTAMP '" + text + " 12:00:00'");
        } else if (type.equals("FLOAT") || type.equals("DOUBLE")) {
            return "('" + text + "'::" + pick(type, "DOUBLE") + pick("", "", " + 0.0625::DOUBLE") + ")";
        }
        return type.equals("BOOLEAN")
                ? text
                : "("
                        + new BigDecimal(text)
                                .add(new BigDecimal(pick("0", "0", "0", "1", "-1", "0.005", "-0.5", "300")))
                                .toPlainString()
                        + ")";
    }

    private static List<String> values(RandomTable table) {
        return Stream.concat(FLAT.stream(), table.format.nests ? NESTED.stream() : Stream.empty())
                .toList();
    }

    private String value(RandomTable table) {
        return pick(values(table).toArray(String[]::new));
    }

    private static String of(String value, RandomTable table) {
        return value.replace("@", table.name);
    }

    /** The two print a timestamp differently. */
    private static String shown(String value, RandomTable table) {
        return of(value.matches(".*@\\.[te]\\)?") ? "«unix_micros¦epoch_us»(" + value + "::TIMESTAMP)" : value, table);
    }

    private String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
