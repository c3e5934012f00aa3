package dev.skep.engine.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Hive's escaping of the column names and values in a partition's directory name. */
public final class PathEscaping {
    private static final String ESCAPED = "\"#%'*/:=?\\\u007F{[]^";
    private static final String ESCAPED_HERE = ESCAPED + (File.separatorChar == '\\' ? " <>|" : "");

    private static final Pattern ESCAPES = Pattern.compile("(?:%\\p{XDigit}{2})+");

    private PathEscaping() {}

    public static String escape(String text) {
        return escape(text, ESCAPED_HERE);
    }

    /** As a metastore does, whatever system Skep runs on. */
    public static String escapeAsOnUnix(String text) {
        return escape(text, ESCAPED);
    }

    private static String escape(String text, String special) {
        StringBuilder escaped = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c < ' ' || special.indexOf(c) >= 0) {
                escaped.append('%').append(HexFormat.of().withUpperCase().toHexDigits((byte) c));
            } else {
                escaped.append(c);
            }
        }
        return escaped.toString();
    }

    /** Hive escapes only ASCII. Others, such as pyarrow, escape each byte of a character's UTF-8 too. */
    public static String unescape(String text) {
        return text.indexOf('%') < 0
                ? text
                : ESCAPES.matcher(text).replaceAll(run -> Matcher.quoteReplacement(decode(run.group())));
    }

    /** Bytes that are no UTF-8 stand for one character each, as they do in Hive. */
    private static String decode(String escapes) {
        byte[] bytes = HexFormat.of().withPrefix("%").parseHex(escapes);
        String decoded = new String(bytes, UTF_8);
        return Arrays.equals(decoded.getBytes(UTF_8), bytes) ? decoded : new String(bytes, StandardCharsets.ISO_8859_1);
    }
}
