package dev.skep.engine.function.string;

import dev.skep.connector.DataType.DecimalType;
import dev.skep.engine.error.Condition;
import dev.skep.engine.error.SkepException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A format of {@code to_number} and {@code to_char}, such as {@code S$9,990.00}. Threads may share one. */
final class NumberPattern {
    private static final Pattern STRUCTURE = Pattern.compile("(S|MI)?(\\$)?([09,]*)(?:(\\.)([09]*))?(S|MI|PR)?");
    private static final Pattern NUMBER = Pattern.compile("([-+<]?)(\\$?)([0-9,]*)(?:(\\.)([0-9]*))?([-+>]?)");

    private final String leadingSign;
    private final boolean currency;

    /** The digits before the point, between separators. A group that starts with 0 must be full. */
    private final List<String> groups;

    private final boolean point;
    private final String trailingSign;
    private final DecimalType type;

    NumberPattern(String format) {
        String spelled = format.toUpperCase(Locale.ROOT).replace('G', ',').replace('D', '.');
        Matcher parts = STRUCTURE.matcher(spelled);
        if (!parts.matches()) {
            throw invalid(format, "it must have the form [S|MI][$][0|9|G|,]*[.|D][0|9]*[S|MI|PR]");
        }
        leadingSign = Objects.requireNonNullElse(parts.group(1), "");
        currency = parts.group(2) != null;
        groups = List.of(parts.group(3).split(",", -1));
        point = parts.group(4) != null;
        trailingSign = Objects.requireNonNullElse(parts.group(6), "");
        int scale = point ? parts.group(5).length() : 0;
        int precision = parts.group(3).length() - groups.size() + 1 + scale;
        if (precision == 0 || precision > DecimalType.MAX_PRECISION) {
            throw invalid(format, "it must have from 1 to 38 digits");
        }
        if (groups.size() > 1 && groups.contains("")) {
            throw invalid(format, "a separator must lie between digits");
        }
        if (!leadingSign.isEmpty() && leadingSign.equals(trailingSign)) {
            throw invalid(format, "it may have only one sign");
        }
        type = new DecimalType(precision, scale);
    }

    DecimalType type() {
        return type;
    }

    /** Null if the text does not match. White space counts for nothing. */
    @Nullable
    BigDecimal parse(String text) {
        Matcher parts = NUMBER.matcher(text.replaceAll("\\s", ""));
        if (!parts.matches() || parts.group(2).isEmpty() == currency || (parts.group(4) != null && !point)) {
            return null;
        }
        String before = parts.group(1);
        String after = parts.group(6);
        String fraction = Objects.requireNonNullElse(parts.group(5), "");
        String digits = parts.group(3).replace(",", "") + fraction;
        boolean bracketed = trailingSign.equals("PR") && before.equals("<") && after.equals(">");
        if (!(bracketed || (allows(leadingSign, before) && allows(trailingSign, after)))
                || digits.isEmpty()
                || fraction.length() > type.scale()
                || !fitsGroups(parts.group(3).split(",", -1))) {
            return null;
        }
        BigDecimal value = new BigDecimal(new BigInteger(digits), fraction.length())
                .setScale(type.scale(), RoundingMode.UNNECESSARY);
        return bracketed || before.equals("-") != after.equals("-") ? value.negate() : value;
    }

    /** A number with too many digits is written as # for each digit. */
    String format(BigDecimal value) {
        boolean negative = value.signum() < 0;
        String[] parts = value.abs().stripTrailingZeros().toPlainString().split("\\.", -1);
        String whole = parts[0].equals("0") ? "" : parts[0];
        String fraction = parts.length > 1 ? parts[1] : "";
        int width = type.precision() - type.scale();
        boolean fits = whole.length() <= width && fraction.length() <= type.scale();
        boolean bracketed = trailingSign.equals("PR");
        StringBuilder out = new StringBuilder(bracketed && negative ? "<" : "")
                .append(sign(leadingSign, negative))
                .append(currency ? "$" : "");
        appendGroups(out, fits ? " ".repeat(width - whole.length()) + whole : "#".repeat(width));
        if (point) {
            if (!out.isEmpty() && out.charAt(out.length() - 1) == ' ') {
                out.setCharAt(out.length() - 1, '0');
            }
            out.append(type.scale() > 0 ? '.' : ' ')
                    .append(fits ? fraction + "0".repeat(type.scale() - fraction.length()) : "#".repeat(type.scale()));
        }
        return out.append(!bracketed ? sign(trailingSign, negative) : negative ? ">" : "  ")
                .toString();
    }

    private void appendGroups(StringBuilder out, String digits) {
        int at = 0;
        for (String group : groups) {
            if (at > 0) {
                append(out, Character.isDigit(out.charAt(out.length() - 1)) ? ',' : ' ');
            }
            for (int end = at + group.length(); at < end; at++) {
                append(out, digits.charAt(at) == ' ' && group.startsWith("0") ? '0' : digits.charAt(at));
            }
        }
    }

    /** Padding goes before a sign, which so stays next to the first digit. */
    private static void append(StringBuilder out, char character) {
        boolean afterSign = character == ' ' && !out.isEmpty() && "+-<".indexOf(out.charAt(out.length() - 1)) >= 0;
        out.insert(out.length() - (afterSign ? 1 : 0), character);
    }

    private static String sign(String token, boolean negative) {
        return token.isEmpty() ? "" : negative ? "-" : token.equals("S") ? "+" : " ";
    }

    private static boolean allows(String token, String sign) {
        return sign.isEmpty()
                || (token.equals("S") && sign.equals("+"))
                || ((token.equals("S") || token.equals("MI")) && sign.equals("-"));
    }

    private boolean fitsGroups(String[] given) {
        int missing = groups.size() - given.length;
        return missing >= 0
                && IntStream.range(0, groups.size()).allMatch(i -> {
                    int length = i < missing ? 0 : given[i - missing].length();
                    return groups.get(i).startsWith("0")
                            ? length == groups.get(i).length()
                            : length <= groups.get(i).length();
                });
    }

    private static SkepException invalid(String format, String reason) {
        return Condition.INVALID_FORMAT.error("The number format '" + format + "' is invalid: " + reason + ".");
    }
}
