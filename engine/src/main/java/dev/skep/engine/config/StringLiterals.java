package dev.skep.engine.config;

import java.util.function.UnaryOperator;

/** Finds the string literals in SQL that may be cut short or invalid. A quote in a comment or a name starts none. */
final class StringLiterals {
    private StringLiterals() {}

    /** {@code replacement} gets each literal with its quotes. */
    static String replace(String sql, UnaryOperator<String> replacement) {
        StringBuilder out = new StringBuilder();
        for (int at = 0, end; at < sql.length(); at = end) {
            char first = sql.charAt(at);
            if (first == '\'' || first == '"') {
                end = endOfLiteral(sql, at);
                out.append(replacement.apply(sql.substring(at, end)));
            } else {
                end = endOfOther(sql, at);
                out.append(sql, at, end);
            }
        }
        return out.toString();
    }

    private static int endOfLiteral(String sql, int start) {
        boolean raw = start > 0
                && Character.toLowerCase(sql.charAt(start - 1)) == 'r'
                && (start == 1 || !Character.isJavaIdentifierPart(sql.charAt(start - 2)));
        int at = start + 1;
        while (at < sql.length() && sql.charAt(at) != sql.charAt(start)) {
            at += sql.charAt(at) == '\\' && !raw ? 2 : 1;
        }
        return Math.min(at + 1, sql.length());
    }

    private static int endOfOther(String sql, int start) {
        if (sql.startsWith("`", start) || sql.startsWith("--", start)) {
            int last = sql.indexOf(sql.charAt(start) == '`' ? '`' : '\n', start + 1);
            return last < 0 ? start + 1 : last + 1;
        }
        int at = start;
        int depth = 0;
        do {
            int change = sql.startsWith("/*", at) ? 1 : depth > 0 && sql.startsWith("*/", at) ? -1 : 0;
            depth += change;
            at += change == 0 ? 1 : 2;
        } while (depth > 0 && at < sql.length());
        return depth > 0 ? start + 1 : at;
    }
}
