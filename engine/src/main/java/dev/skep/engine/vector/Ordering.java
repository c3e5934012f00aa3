package dev.skep.engine.vector;

import dev.skep.connector.DataType;
import dev.skep.connector.DataType.Kind;
import java.util.Arrays;
import java.util.List;

/** Spark's order of values of one type: NULL first, NaN last, -0.0 equal to 0.0, nested values part by part. */
public final class Ordering {
    private Ordering() {}

    public static boolean isOrderable(DataType type) {
        return type.kind() != Kind.MAP
                && type.kind() != Kind.CALENDAR_INTERVAL
                && Layout.childTypes(type).stream().allMatch(Ordering::isOrderable);
    }

    public static int compare(Vector left, int leftRow, Vector right, int rightRow) {
        boolean leftNull = left.isNull(leftRow);
        boolean rightNull = right.isNull(rightRow);
        if (leftNull || rightNull) {
            return Boolean.compare(rightNull, leftNull);
        }
        return compareSlots(left.base(), left.baseRow(leftRow), right.base(), right.baseRow(rightRow));
    }

    /** Compares two values that are not NULL. */
    public static int compareSlots(FlatVector left, int i, FlatVector right, int j) {
        if (left instanceof LongVector a) {
            return Long.compare(a.values()[i], ((LongVector) right).values()[j]);
        }
        if (left instanceof BytesVector a) {
            BytesVector b = (BytesVector) right;
            int from = a.starts()[i];
            int otherFrom = b.starts()[j];
            return Arrays.compareUnsigned(
                    a.data(), from, from + a.lengths()[i], b.data(), otherFrom, otherFrom + b.lengths()[j]);
        }
        if (left instanceof DoubleVector a) {
            return Long.compare(orderedBits(a.values()[i]), orderedBits(((DoubleVector) right).values()[j]));
        }
        if (left instanceof WideDecimalVector a) {
            WideDecimalVector b = (WideDecimalVector) right;
            int order = Long.compare(a.high()[i], b.high()[j]);
            return order != 0 ? order : Long.compareUnsigned(a.low()[i], b.low()[j]);
        }
        if (left instanceof ArrayVector a) {
            ArrayVector b = (ArrayVector) right;
            int order = 0;
            for (int k = 0; order == 0 && k < Math.min(a.lengths()[i], b.lengths()[j]); k++) {
                order = compare(a.elements(), a.starts()[i] + k, b.elements(), b.starts()[j] + k);
            }
            return order != 0 ? order : Integer.compare(a.lengths()[i], b.lengths()[j]);
        }
        List<Vector> fields = ((StructVector) left).fields();
        int order = 0;
        for (int k = 0; order == 0 && k < fields.size(); k++) {
            order = compare(fields.get(k), i, ((StructVector) right).fields().get(k), j);
        }
        return order;
    }

    /** A long that compares as the double does. */
    public static long orderedBits(double value) {
        long bits = Double.doubleToLongBits(value + 0.0);
        return bits ^ ((bits >> 63) >>> 1);
    }
}
