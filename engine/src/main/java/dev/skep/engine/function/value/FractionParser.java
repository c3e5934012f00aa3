package dev.skep.engine.function.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skep.connector.DataType;
import dev.skep.connector.DataType.DecimalType;
import dev.skep.connector.DataType.Kind;
import dev.skep.engine.vector.DoubleBuilder;
import dev.skep.engine.vector.VectorBuilder;
import java.math.BigDecimal;
import java.util.Locale;

/** Reads a FLOAT, DOUBLE or DECIMAL. Plain numbers of up to 18 digits are read here, and others by the JDK. */
final class FractionParser extends TrimmingParser {
    private final DataType type;
    private final Int128 unscaled = new Int128();

    FractionParser(DataType type) {
        this.type = type;
    }

    @Override
    boolean parse(byte[] data, int from, int end, VectorBuilder out) {
        long digits = 0;
        int count = 0;
        int point = -1;
        int at = afterSign(data, from);
        for (; at < end; at++) {
            if (isDigit(data[at]) && count < DecimalType.MAX_LONG_PRECISION) {
                digits = digits * 10 + (data[at] - '0');
                count++;
            } else if (data[at] == '.' && point < 0) {
                point = count;
            } else {
                break;
            }
        }
        if (at == end && count > 0 && appendPlain(data[from] == '-', digits, point < 0 ? 0 : count - point, out)) {
            return true;
        }
        try {
            return appendAny(new String(data, from, end - from, UTF_8), out);
        } catch (NumberFormatException e) {
            return false;
        }
    }

    private boolean appendPlain(boolean negative, long digits, int scale, VectorBuilder out) {
        if (type instanceof DecimalType decimal) {
            if (!unscaled.set(negative ? -digits : digits).rescale(decimal.scale() - scale)
                    || !unscaled.fits(decimal.precision())) {
                return false;
            }
            unscaled.appendTo(out);
            return true;
        }
        // The quotient of two numbers that the type holds exactly is rounded correctly.
        boolean single = type.kind() == Kind.FLOAT;
        if (single ? digits >= 1 << 24 || scale > 10 : digits >= 1L << 53) {
            return false;
        }
        long power = Int128.powerOfTen(scale);
        double value = single ? (float) digits / (float) power : (double) digits / (double) power;
        ((DoubleBuilder) out).appendDouble(negative ? -value : value);
        return true;
    }

    private boolean appendAny(String text, VectorBuilder out) {
        if (type instanceof DecimalType decimal) {
            boolean fits = unscaled.load(new BigDecimal(text), decimal);
            if (fits) {
                unscaled.appendTo(out);
            }
            return fits;
        }
        double value = switch (text.toLowerCase(Locale.ROOT)) {
            case "inf", "+inf", "infinity", "+infinity" -> Double.POSITIVE_INFINITY;
            case "-inf", "-infinity" -> Double.NEGATIVE_INFINITY;
            case "nan" -> Double.NaN;
            default -> type.kind() == Kind.FLOAT ? Float.parseFloat(text) : Double.parseDouble(text);
        };
        ((DoubleBuilder) out).appendDouble(value);
        return true;
    }
}
