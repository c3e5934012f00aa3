package dev.skep.jdbc.escape;

import dev.skep.engine.error.Condition;
import dev.skep.engine.sql.parser.SqlParser;
import dev.skep.jdbc.type.JdbcTypeNames;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** JDBC's standard functions, in Spark SQL. One that means the same in both is left as it is. */
public final class EscapeFunctions {
    public static final String NUMERIC =
            "ABS,ACOS,ASIN,ATAN,ATAN2,CEILING,COS,COT,DEGREES,EXP,FLOOR,LOG,LOG10,MOD,PI,POWER,"
                    + "RADIANS,RAND,ROUND,SIGN,SIN,SQRT,TAN,TRUNCATE";
    public static final String STRING =
            "ASCII,CHAR,CHAR_LENGTH,CHARACTER_LENGTH,CONCAT,INSERT,LCASE,LEFT,LENGTH,LOCATE,LTRIM,"
                    + "OCTET_LENGTH,POSITION,REPEAT,REPLACE,RIGHT,RTRIM,SOUNDEX,SPACE,SUBSTRING,UCASE";
    public static final String TIME =
            "CURDATE,CURRENT_DATE,CURRENT_TIMESTAMP,CURTIME,DAYNAME,DAYOFMONTH,DAYOFWEEK,DAYOFYEAR,"
                    + "EXTRACT,HOUR,MINUTE,MONTH,MONTHNAME,NOW,QUARTER,SECOND,TIMESTAMPADD,TIMESTAMPDIFF,WEEK,YEAR";
    public static final String SYSTEM = "DATABASE,IFNULL,USER";

    private static final Pattern CALL = Pattern.compile("(\\w+)\\s*\\((.*)\\)\\s*", Pattern.DOTALL);

    private EscapeFunctions() {}

    static String translate(String text) {
        Matcher call = CALL.matcher(text);
        List<String> arguments = call.matches() ? split(call.group(2)) : null;
        if (arguments == null) {
            return text;
        }
        String name = call.group(1).toLowerCase(Locale.ROOT);
        return switch (name + "/" + arguments.size()) {
            case "curdate/0" -> "current_date()";
            case "curtime/0", "current_time/0" -> "date_format(current_timestamp(), 'HH:mm:ss')";
            case "database/0" -> "current_database()";
            case "user/0" -> "current_user()";
            case "length/1" -> "length(rtrim(" + arguments.get(0) + "))";
            case "dayname/1" -> "date_format(" + arguments.get(0) + ", 'EEEE')";
            case "monthname/1" -> "date_format(" + arguments.get(0) + ", 'MMMM')";
            case "week/1" -> "weekofyear(" + arguments.get(0) + ")";
            case "convert/2" -> "CAST(" + arguments.get(0) + " AS " + JdbcTypeNames.parse(arguments.get(1)) + ")";
            case "timestampadd/3", "timestampdiff/3" ->
                name + "(" + unit(arguments.get(0)) + "," + arguments.get(1) + "," + arguments.get(2) + ")";
            case "truncate/2" ->
                rearranged(name, "CASE WHEN (%1$s) < 0 THEN ceil(%1$s,%2$s) ELSE floor(%1$s,%2$s) END", arguments);
            case "insert/4" -> rearranged(name, "overlay(%1$s,%4$s,%2$s,%3$s)", arguments);
            default -> text;
        };
    }

    private static String unit(String interval) {
        return interval.strip().toUpperCase(Locale.ROOT).replace("SQL_TSI_", "").replace("FRAC_SECOND", "MICROSECOND");
    }

    /** Markers are numbered by their place, so they cannot move or repeat. */
    private static String rearranged(String name, String template, List<String> arguments) {
        for (String argument : arguments) {
            for (int at = 0; at < argument.length(); at = Escapes.skip(argument, at)) {
                if (argument.charAt(at) == '?') {
                    throw Condition.UNSUPPORTED_FEATURE.error("Skep does not support parameters in {fn " + name + "}.");
                }
            }
            if (argument.length() > SqlParser.MAX_LENGTH / 64) {
                throw Condition.STATEMENT_TOO_COMPLEX.error("An argument of {fn " + name + "} is too long.");
            }
        }
        return template.formatted(arguments.toArray());
    }

    /** Null if the text is more than one call's arguments. */
    private static @Nullable List<String> split(String text) {
        List<String> arguments = new ArrayList<>();
        int start = 0;
        int depth = 0;
        for (int at = 0; at < text.length(); at = Escapes.skip(text, at)) {
            char c = text.charAt(at);
            depth += c == '(' ? 1 : c == ')' ? -1 : 0;
            if (depth < 0) {
                return null;
            } else if (c == ',' && depth == 0) {
                arguments.add(text.substring(start, at));
                start = at + 1;
            }
        }
        if (!text.isBlank()) {
            arguments.add(text.substring(start));
        }
        return arguments;
    }
}
