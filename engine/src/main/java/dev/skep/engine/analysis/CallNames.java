package dev.skep.engine.analysis;

import dev.skep.engine.sql.Expr;
import dev.skep.engine.sql.SortItem;
import dev.skep.engine.sql.Window;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** Writes a function call as Spark does in a column's name, which fills in defaults and has its own spellings. */
final class CallNames {
    private static final String VARIABLE = "namedlambdavariable()";

    private static final String DEFAULT_COMPARATOR =
            "(IF(((v IS NULL) AND (v IS NULL)), 0, (IF((v IS NULL), 1, (IF((v IS NULL), -1, (IF((v < v), -1, (IF((v > v), 1, 0))))))))))";

    private final ColumnNames parts;
    private final Expr.Call call;
    private final String name;
    private final List<String> arguments;

    CallNames(ColumnNames parts, Expr.Call call) {
        this.parts = parts;
        this.call = call;
        name = CallResolver.functionName(call.name());
        arguments = new ArrayList<>(
                CallResolver.countsRows(call)
                        ? List.of("1")
                        : parts.texts(NamedArguments.inOrder(name, call.arguments())));
        List<String> defaults = defaults();
        int required = defaults.lastIndexOf("?") + 1;
        if (arguments.size() >= required) {
            defaults.stream().skip(arguments.size()).forEach(arguments::add);
        }
    }

    static String lambda(String body, int parameters) {
        return "lambdafunction(" + body + (", " + VARIABLE).repeat(parameters) + ")";
    }

    static String variable() {
        return VARIABLE;
    }

    /** An entry for each parameter, with {@code ?} for one that has no default. */
    private List<String> defaults() {
        return List.of((switch (name) {
                    case "round", "bround" -> "?|0";
                    case "substr", "substring" -> "?|?|2147483647";
                    case "locate", "position", "regexp_extract", "regexp_extract_all", "percentile" -> "?|?|1";
                    case "regexp_replace" -> "?|?|?|1";
                    case "regexp_instr" -> "?|?|0";
                    case "replace" -> "?|?|";
                    case "overlay" -> "?|?|?|-1";
                    case "split" -> "?|?|-1";
                    case "lpad", "rpad" -> "?|?| ";
                    case "str_to_map" -> "?|,|:";
                    case "sentences" -> "?||";
                    case "mask" -> "?|X|x|n|NULL";
                    case "sort_array" -> "?|true";
                    case "months_between" -> "?|?|true";
                    case "from_unixtime", "to_unix_timestamp" -> "?|yyyy-MM-dd HH:mm:ss";
                    case "unix_timestamp" -> "current_timestamp()|yyyy-MM-dd HH:mm:ss";
                    case "make_ym_interval" -> "0|0";
                    case "make_dt_interval" -> "0|0|0|0.000000";
                    case "make_interval", "try_make_interval" -> "0|0|0|0|0|0|0.000000";
                    case "aes_encrypt" -> "?|?|GCM|DEFAULT||";
                    case "aes_decrypt", "try_aes_decrypt" -> "?|?|GCM|DEFAULT|";
                    case "listagg", "string_agg" -> "?|NULL";
                    case "approx_percentile", "percentile_approx" -> "?|?|10000";
                    case "lag", "lead" -> "?|1|NULL";
                    case "ntile" -> "1";
                    case "array_sort" -> "?|" + lambda(DEFAULT_COMPARATOR.replace("v", VARIABLE), 2);
                    case "aggregate", "reduce" -> "?|?|?|" + lambda(VARIABLE, 1);
                    default -> "?";
                })
                .split("\\|", -1));
    }

    String text(Map<String, Window> windows) {
        Expr.Modifiers modifiers = call.modifiers();
        return function()
                + (modifiers.ignoreNulls() && name.equals("nth_value") ? " ignore nulls" : "")
                + (modifiers.withinGroup().isEmpty()
                        ? ""
                        : " WITHIN GROUP (" + withinGroup(modifiers.withinGroup()) + ")")
                + (modifiers.filter() == null ? "" : " FILTER (WHERE " + parts.text(modifiers.filter()) + ")")
                + (modifiers.window() == null
                        ? ""
                        : " OVER (" + window(WindowResolver.specification(modifiers.window(), windows)) + ")");
    }

    private String function() {
        int count = arguments.size();
        return switch (name) {
            case "if" -> "(" + plain("IF") + ")";
            case "extract", "datepart" -> name + "(" + String.join(" FROM ", arguments) + ")";
            case "isnull", "isnotnull", "positive", "like", "not" -> ColumnNames.operator(name, arguments);
            case "trim", "ltrim", "rtrim" ->
                count == 1
                        ? plain(name)
                        : "TRIM(" + (name.equals("trim") ? "BOTH " : name.equals("ltrim") ? "LEADING " : "TRAILING ")
                                + String.join(" FROM ", arguments) + ")";
            case "log" -> count == 1 ? "LOG(E(), " + arguments.get(0) + ")" : plain("LOG");
            case "ceil", "floor" -> plain(count == 1 ? name.toUpperCase(Locale.ROOT) : name);
            case "dateadd", "date_add" -> plain(count == 3 ? "timestampadd" : "date_add");
            case "datediff", "date_diff", "timediff" -> plain(count == 3 ? "timestampdiff" : name);
            case "first",
                    "first_value",
                    "last",
                    "last_value",
                    "any_value",
                    "mode",
                    "approx_count_distinct",
                    "from_json",
                    "from_csv",
                    "to_json",
                    "to_csv",
                    "schema_of_json" -> list(name, arguments.subList(0, Math.min(count, 1)));
            case "rank", "dense_rank", "percent_rank" -> name.toUpperCase(Locale.ROOT) + "()";
            case "array_agg" -> plain("collect_list");
            case "curdate" -> plain("current_date");
            case "current_database" -> plain("current_schema");
            case "random" -> plain("rand");
            case "to_varchar" -> plain("to_char");
            case "acos",
                    "acosh",
                    "asin",
                    "asinh",
                    "atan",
                    "atan2",
                    "atanh",
                    "cbrt",
                    "cos",
                    "cosh",
                    "cot",
                    "csc",
                    "degrees",
                    "e",
                    "exp",
                    "expm1",
                    "hypot",
                    "log10",
                    "log1p",
                    "log2",
                    "pi",
                    "power",
                    "radians",
                    "regexp",
                    "regexp_like",
                    "rlike",
                    "sec",
                    "signum",
                    "sin",
                    "sinh",
                    "spark_partition_id",
                    "sqrt",
                    "tan",
                    "tanh" -> plain(name.toUpperCase(Locale.ROOT));
            default -> plain(name);
        };
    }

    private String plain(String spelling) {
        return list(spelling, arguments);
    }

    private String list(String spelling, List<String> shown) {
        return spelling + (call.modifiers().distinct() ? "(DISTINCT " : "(") + String.join(", ", shown) + ")";
    }

    private String withinGroup(List<SortItem> keys) {
        if (name.equals("listagg") || name.equals("string_agg")) {
            return orderBy(keys);
        }
        // Spark shows the direction of mode the wrong way round.
        return "ORDER BY " + parts.text(keys.get(0).value())
                + (keys.get(0).descending() != name.equals("mode") ? " DESC" : "");
    }

    private String orderBy(List<SortItem> keys) {
        return keys.stream()
                .map(key -> parts.text(key.value())
                        + (key.descending() ? " DESC" : " ASC")
                        + (key.nullsFirst() ? " NULLS FIRST" : " NULLS LAST"))
                .collect(Collectors.joining(", ", "ORDER BY ", ""));
    }

    private String window(Window.Specified window) {
        return (window.partitionBy().isEmpty()
                        ? ""
                        : "PARTITION BY " + String.join(", ", parts.texts(window.partitionBy())) + " ")
                + (window.orderBy().isEmpty() ? "" : orderBy(window.orderBy()) + " ")
                + frame(window);
    }

    private String frame(Window.Specified window) {
        Window.Frame frame = window.frame();
        if (frame != null) {
            return (frame.rows() ? "ROWS" : "RANGE") + " BETWEEN " + bound(frame.start()) + " AND "
                    + bound(frame.end());
        }
        return switch (name) {
            case "lag", "lead" -> {
                String row = ((name.equals("lag") ? "-" : "") + arguments.get(1)).replace("--", "") + " FOLLOWING";
                yield "ROWS BETWEEN " + row + " AND " + row;
            }
            case "row_number", "rank", "dense_rank", "percent_rank", "ntile" ->
                "ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW";
            default ->
                window.orderBy().isEmpty()
                        ? "ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING"
                        : "RANGE BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW";
        };
    }

    private String bound(Window.Bound bound) {
        if (bound.direction() == Window.Direction.CURRENT_ROW) {
            return "CURRENT ROW";
        }
        return (bound.offset() == null ? "UNBOUNDED" : parts.text(bound.offset())) + " " + bound.direction();
    }
}
