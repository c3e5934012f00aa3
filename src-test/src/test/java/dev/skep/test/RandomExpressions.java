package dev.skep.test;

import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Makes random expressions over the columns of {@link DifferentialTest}'s tables. None of them can fail on a row. */
final class RandomExpressions {
    enum Kind {
        INTEGER,
        DECIMAL,
        DOUBLE,
        TEXT,
        DAY,
        TRUTH
    }

    /** In a template, {@code #} and a kind's first letter stand for an operand: I, N, F, S, D or B. */
    private static final String LETTERS = "INFSDB";

    private static final Map<Kind, List<String>> LEAVES = Map.of(
            Kind.INTEGER, List.of("@.i", "@.j", "@.i", "@.j", "0", "3", "-2", "7L"),
            Kind.DECIMAL, List.of("@.n", "@.n", "1.5", "-0.125", "100.00"),
            Kind.DOUBLE, List.of("@.f", "@.f", "0.5D", "-4D"),
            Kind.TEXT, List.of("@.s", "@.s", "'a'", "''", "'ab c'"),
            Kind.DAY, List.of("@.d", "@.d", "DATE '2024-02-29'"),
            Kind.TRUTH, List.of("@.b", "@.b", "true"));

    private static final Map<Kind, List<String>> TEMPLATES = Map.of(
            Kind.INTEGER,
            List.of(
                    "try_add(#I, #I)",
                    "try_subtract(#I, #I)",
                    "(#I % 5 * #I % 7)",
                    "try_mod(#I, #I)",
                    "pmod(#I, 3)",
                    "(#I DIV 2)",
                    "length(#S)",
                    "instr(#S, #S)",
                    "datediff(#D, #D)",
                    "month(#D)",
                    "dayofweek(#D)",
                    "weekofyear(#D)",
                    "try_cast(#S AS INT)",
                    "try_cast(#N AS INT)",
                    "(hash(#S, #D) % 100)",
                    "(#I & #I)",
                    "size(split(#S, ' '))",
                    "ascii(#S)",
                    "aggregate(array(#I, #I), 0L, (sum, x) -> sum + coalesce(x, 1))"),
            Kind.DECIMAL,
            List.of(
                    "try_add(#N, #N)",
                    "try_subtract(#N, #I)",
                    "try_multiply(#N, #N)",
                    "try_divide(#N, #N)",
                    "try_mod(#N, #N)",
                    "round(#N, 1)",
                    "bround(#N, 1)",
                    "abs(#N)",
                    "(- #N)",
                    "try_cast(#F AS DECIMAL(12,3))",
                    "try_cast(#N AS DECIMAL(5,1))",
                    "greatest(#N, #I)"),
            Kind.DOUBLE,
            List.of(
                    "(#F + #F)",
                    "(#F * #I)",
                    "try_divide(#I, #I)",
                    "(#F - #N)",
                    "sqrt(abs(#F))",
                    "round(#F, 2)",
                    "sign(#F)",
                    "least(#F, #F)"),
            Kind.TEXT,
            List.of(
                    "concat(#S, #S)",
                    "upper(#S)",
                    "initcap(#S)",
                    "trim(#S)",
                    "reverse(#S)",
                    "substr(#S, int(#I % 4), 2)",
                    "lpad(#S, 5, #S)",
                    "replace(#S, 'a', #S)",
                    "concat_ws('-', #S, #S)",
                    "string(#I)",
                    "string(#N)",
                    "string(#D)",
                    "date_format(#D, 'EEE d MMM')",
                    "regexp_replace(#S, '[ab]+', '_')",
                    "substring_index(#S, ' ', 1)",
                    "translate(#S, 'ab', 'X')",
                    "array_join(array_sort(array(#S, #S, #S)), ',')"),
            Kind.DAY,
            List.of(
                    "date_add(#D, int(#I % 400))",
                    "add_months(#D, int(#I % 30))",
                    "last_day(#D)",
                    "trunc(#D, 'quarter')",
                    "next_day(#D, 'Tue')",
                    "(#D + INTERVAL 13 MONTHS)",
                    "greatest(#D, #D)"),
            Kind.TRUTH,
            List.of(
                    "(#I < #I)",
                    "(#I = #N)",
                    "(#N >= #N)",
                    "(#F > #N)",
                    "(#S <= #S)",
                    "(#S <=> #S)",
                    "(#D != #D)",
                    "(#B AND #B)",
                    "(#B OR #B)",
                    "(NOT #B)",
                    "(#I IS NULL)",
                    "(#S LIKE '%a_%')",
                    "(#I IN (1, #I, 3))",
                    "(#I NOT IN (0, 2))",
                    "(#N BETWEEN #I AND #N)",
                    "contains(#S, #S)",
                    "exists(array(#I, #I), x -> x > 1)"));

    private static final Pattern OPERAND = Pattern.compile("#([" + LETTERS + "])");

    private final Random random;

    RandomExpressions(Random random) {
        this.random = random;
    }

    <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    /** An expression over the tables with these aliases. */
    String of(Kind kind, int depth, String... tables) {
        if (depth == 0) {
            return pick(LEAVES.get(kind)).replace("@", pick(List.of(tables)));
        }
        String self = "#" + LETTERS.charAt(List.of(Kind.values()).indexOf(kind));
        String template = random.nextInt(6) > 0
                ? pick(TEMPLATES.get(kind))
                : pick(List.of("coalesce(#_, #_)", "CASE WHEN #B THEN #_ ELSE #_ END", "nullif(#_, #_)"))
                        .replace("#_", self);
        return OPERAND.matcher(template)
                .replaceAll(operand -> Matcher.quoteReplacement(
                        of(Kind.values()[LETTERS.indexOf(operand.group(1))], random.nextInt(depth), tables)));
    }

    String ofAnyKind(int depth, String... tables) {
        return of(pick(List.of(Kind.values())), depth, tables);
    }
}
