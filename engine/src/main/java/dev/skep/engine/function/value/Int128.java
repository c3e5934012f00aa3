package dev.skep.engine.function.value;

import dev.skep.connector.DataType.DecimalType;
import dev.skep.engine.vector.FlatVector;
import dev.skep.engine.vector.LongBuilder;
import dev.skep.engine.vector.LongVector;
import dev.skep.engine.vector.VectorBuilder;
import dev.skep.engine.vector.WideDecimalBuilder;
import dev.skep.engine.vector.WideDecimalVector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;

/** A reusable register for the unscaled value of a decimal. After an operation returns false it holds anything. */
public final class Int128 {
    private static final int MAX_DIGITS = DecimalType.MAX_PRECISION;
    private static final long[] POWER_HIGHS = new long[MAX_DIGITS + 1];
    private static final long[] POWER_LOWS = new long[MAX_DIGITS + 1];
    private static final long LOW_HALF = 0xFFFFFFFFL;

    static {
        Int128 power = new Int128().set(1);
        for (int i = 0; i <= MAX_DIGITS; i++) {
            POWER_HIGHS[i] = power.high;
            POWER_LOWS[i] = power.low;
            power.multiply(0, 10);
        }
    }

    private long high;
    private long low;

    /** For exponents up to 18. */
    public static long powerOfTen(int exponent) {
        return POWER_LOWS[exponent];
    }

    /** Divides, and rounds a half away from zero. Neither number may be {@code Long.MIN_VALUE}. */
    public static long divideRounding(long dividend, long divisor) {
        long quotient = dividend / divisor;
        long rest = Math.abs(dividend - quotient * divisor);
        return rest >= Math.abs(divisor) - rest ? quotient + (((dividend ^ divisor) >> 63) | 1) : quotient;
    }

    /** The carry out of adding two low halves. */
    public static long carry(long left, long right) {
        return ((left & right) | ((left | right) & ~(left + right))) >>> 63;
    }

    public long high() {
        return high;
    }

    public long low() {
        return low;
    }

    public Int128 set(long value) {
        return set(value >> 63, value);
    }

    public Int128 set(long newHigh, long newLow) {
        high = newHigh;
        low = newLow;
        return this;
    }

    /** Loads an integer or a decimal. */
    public Int128 load(FlatVector values, int slot) {
        return values instanceof WideDecimalVector wide
                ? set(wide.high()[slot], wide.low()[slot])
                : set(((LongVector) values).values()[slot]);
    }

    /** Loads a number, rounded half up to the type's scale, if the type can hold it. */
    public boolean load(BigDecimal value, DecimalType type) {
        long wholeDigits = (long) value.precision() - value.scale();
        if (value.signum() == 0 || wholeDigits < -MAX_DIGITS) {
            set(0);
            return true;
        }
        if (wholeDigits > type.precision() - type.scale()) {
            return false;
        }
        BigInteger unscaled = value.setScale(type.scale(), RoundingMode.HALF_UP).unscaledValue();
        return set(unscaled.shiftRight(Long.SIZE).longValue(), unscaled.longValue())
                .fits(type.precision());
    }

    public void appendTo(VectorBuilder out) {
        if (out instanceof LongBuilder longs) {
            longs.appendLong(low);
        } else {
            ((WideDecimalBuilder) out).appendUnscaled(high, low);
        }
    }

    public BigDecimal toBigDecimal(int scale) {
        return new BigDecimal(WideDecimalVector.toBigInteger(high, low), scale);
    }

    public boolean isZero() {
        return (high | low) == 0;
    }

    /** Whether {@link #low} is the whole value, and can be negated. */
    public boolean isLong() {
        return high == low >> 63 && low != Long.MIN_VALUE;
    }

    public boolean fits(int precision) {
        long magnitudeHigh = high < 0 ? negatedHigh(high, low) : high;
        long magnitudeLow = high < 0 ? -low : low;
        return magnitudeHigh == POWER_HIGHS[precision]
                ? Long.compareUnsigned(magnitudeLow, POWER_LOWS[precision]) < 0
                : Long.compareUnsigned(magnitudeHigh, POWER_HIGHS[precision]) < 0;
    }

    public Int128 negate() {
        return set(negatedHigh(high, low), -low);
    }

    public boolean add(long otherHigh, long otherLow) {
        long sumHigh = high + otherHigh + carry(low, otherLow);
        boolean exact = ((high ^ sumHigh) & (otherHigh ^ sumHigh)) >= 0;
        set(sumHigh, low + otherLow);
        return exact;
    }

    /** Returns false if the product may not fit. */
    public boolean multiply(long otherHigh, long otherLow) {
        boolean exact = bitLength(high, low) + bitLength(otherHigh, otherLow) < 127;
        long lowsHigh = Math.multiplyHigh(low, otherLow) + ((low >> 63) & otherLow) + ((otherLow >> 63) & low);
        set(lowsHigh + high * otherLow + low * otherHigh, low * otherLow);
        return exact;
    }

    /** Multiplies by ten to the given power, rounding half up if that is negative. */
    public boolean rescale(int exponent) {
        if (exponent > 0) {
            if (exponent > MAX_DIGITS || !fits(MAX_DIGITS - exponent)) {
                return false;
            }
            multiply(POWER_HIGHS[exponent], POWER_LOWS[exponent]);

        } else if (exponent < 0) {
            dropDigits(-exponent);
        }
        return true;
    }

    /** Divides, and rounds a half away from zero. The divisor is neither zero nor {@code Long.MIN_VALUE}. */
    public void divide(long divisor) {
        if (isLong()) {
            set(divideRounding(low, divisor));
            return;
        }
        boolean negative = (high ^ divisor) < 0;
        long magnitude = Math.abs(divisor);
        if (high < 0) {
            negate();
        }
        long rest = divideMagnitude(magnitude);
        if (rest >= magnitude - rest) {
            add(0, 1);
        }
        if (negative) {
            negate();
        }
    }

    private void dropDigits(int digits) {
        boolean negative = high < 0;
        if (negative) {
            negate();
        }
        int left = digits;
        for (; left > DecimalType.MAX_LONG_PRECISION; left -= DecimalType.MAX_LONG_PRECISION) {
            divideMagnitude(powerOfTen(DecimalType.MAX_LONG_PRECISION));
        }
        divide(negative ? -powerOfTen(left) : powerOfTen(left));
    }

    /** Knuth's long division in digits of 32 bits, by a positive number; returns the remainder. */
    private long divideMagnitude(long divisor) {
        int shift = Long.numberOfLeadingZeros(divisor);
        long scaled = divisor << shift;
        long upper = (Long.remainderUnsigned(high, divisor) << shift) | (low >>> (Long.SIZE - shift));
        long lower = low << shift;
        long first = quotientDigit(upper, lower >>> 32, scaled);
        long second = quotientDigit(((upper << 32) | (lower >>> 32)) - first * scaled, lower & LOW_HALF, scaled);
        long quotient = (first << 32) | second;
        long rest = low - quotient * divisor;
        set(Long.divideUnsigned(high, divisor), quotient);
        return rest;
    }

    private static long quotientDigit(long upper, long next, long divisor) {
        long leading = divisor >>> 32;
        long digit = Long.divideUnsigned(upper, leading);
        long rest = upper - digit * leading;
        while (digit > LOW_HALF
                || (rest <= LOW_HALF && Long.compareUnsigned(digit * (divisor & LOW_HALF), (rest << 32) | next) > 0)) {
            digit--;
            rest += leading;
        }
        return digit;
    }

    private static long negatedHigh(long high, long low) {
        return low == 0 ? -high : ~high;
    }

    private static int bitLength(long high, long low) {
        long sign = high >> 63;
        return high == sign ? 64 - Long.numberOfLeadingZeros(low ^ sign) : 128 - Long.numberOfLeadingZeros(high ^ sign);
    }
}
