package dev.skep.jdbc.escape;

import dev.skep.engine.error.Condition;
import dev.skep.engine.sql.parser.SqlParser;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns JDBC's escapes in braces into Spark SQL. Strings, quoted names, comments and other braces stay as they are. */
public final class Escapes {
    private static final Pattern OPENING =
            Pattern.compile("(?i)\\{\\s*(d|ts|t|fn|escape|oj|limit|call|\\?\\s*=\\s*call)\\b");

    /** The standard's way to write a backslash, which in Spark SQL would be an unfinished string. */
    private static final Pattern BACKSLASH = Pattern.compile("(?i)\\{\\s*escape\\s*'\\\\'\\s*}");

    private final String sql;
    private int at;

    private Escapes(String sql) {
        this.sql = sql;
    }

    public static String translate(String sql) {
        return sql.indexOf('{') < 0 ? sql : new Escapes(sql).body(0);
    }

    /** The end of the string, quoted name or comment that starts here, or else of this one character. */
    static int skip(String text, int start) {
        char first = text.charAt(start);
        int end = start + 1;
        if (first == '\'' || first == '"' || first == '`') {
            boolean raw = first == '`' || isRawPrefix(text, start - 1);
            while (end < text.length() && text.charAt(end) != first) {
                end += !raw && text.charAt(end) == '\\' ? 2 : 1;
            }
            end++;
        } else if (text.startsWith("--", start)) {
            while (end < text.length() && text.charAt(end) != '\n' && text.charAt(end) != '\r') {
                end += text.startsWith("\\\n", end) ? 2 : 1;
            }
        } else if (text.startsWith("/*", start)) {
            end++;
            for (int open = 1; open > 0 && end < text.length(); ) {
                int change = text.startsWith("*/", end)
                        ? -1
                        : text.startsWith("/*", end) && !text.startsWith("/*+", end) ? 1 : 0;
                open += change;
                end += change == 0 ? 1 : 2;
            }
        }
        return Math.min(end, text.length());
    }

    private static boolean isRawPrefix(String text, int index) {
        return text.regionMatches(true, index, "r", 0, 1)
                && (index == 0 || !Character.isJavaIdentifierPart(text.charAt(index - 1)));
    }

    /** The text up to the end, or within an escape up to its closing brace. */
    private String body(int depth) {
        if (depth > SqlParser.MAX_PARENTHESES) {
            throw Condition.STATEMENT_TOO_COMPLEX.error(
                    "JDBC escapes are nested more than " + SqlParser.MAX_PARENTHESES + " deep.");
        }
        StringBuilder out = new StringBuilder();
        while (at < sql.length()) {
            if (depth > 0 && sql.charAt(at) == '}') {
                at++;
                return out.toString();
            }
            String escape = sql.charAt(at) == '{' ? escape(depth) : null;
            if (escape == null) {
                int end = skip(sql, at);
                out.append(sql, at, end);
                at = end;
            } else {
                boolean joinsBefore = !out.isEmpty() && Character.isJavaIdentifierPart(out.charAt(out.length() - 1));
                boolean joinsAfter = at < sql.length() && Character.isJavaIdentifierPart(sql.charAt(at));
                out.append(joinsBefore ? " " : "").append(escape).append(joinsAfter ? " " : "");
            }
        }
        if (depth > 0) {
            throw Condition.PARSE_SYNTAX_ERROR.error("A JDBC escape has no closing brace.");
        }
        return out.toString();
    }

    private @Nullable String escape(int depth) {
        Matcher backslash = BACKSLASH.matcher(sql).region(at, sql.length());
        if (backslash.lookingAt()) {
            at = backslash.end();
            return "ESCAPE '\\\\'";
        }
        Matcher opening = OPENING.matcher(sql).region(at, sql.length());
        if (!opening.lookingAt()) {
            return null;
        }
        at = opening.end();
        String inner = body(depth + 1).stripLeading();
        return switch (opening.group(1).toLowerCase(Locale.ROOT)) {
            case "d" -> "DATE " + inner;
            case "ts" -> "TIMESTAMP " + inner;
            case "t", "oj" -> inner;
            case "escape" -> "ESCAPE " + inner;
            case "limit" -> "LIMIT " + inner;
            case "fn" -> EscapeFunctions.translate(inner);
            default -> throw Condition.UNSUPPORTED_FEATURE.error("Skep does not support stored procedures.");
        };
    }
}
