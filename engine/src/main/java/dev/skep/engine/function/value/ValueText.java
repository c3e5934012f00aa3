package dev.skep.engine.function.value;

import static dev.skep.engine.function.value.Dates.MICROS_PER_DAY;
import static dev.skep.engine.function.value.Dates.MICROS_PER_HOUR;
import static dev.skep.engine.function.value.Dates.MICROS_PER_MINUTE;
import static dev.skep.engine.vector.LongValues.MICROS_PER_SECOND;

import dev.skep.connector.DataType;
import dev.skep.connector.DataType.DecimalType;
import dev.skep.connector.DataType.IntervalType;
import dev.skep.engine.vector.ArrayVector;
import dev.skep.engine.vector.BytesVector;
import dev.skep.engine.vector.FlatVector;
import dev.skep.engine.vector.LongVector;
import dev.skep.engine.vector.MapVector;
import dev.skep.engine.vector.Vector;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Writes values as {@code CAST(x AS STRING)} does. Threads may share one. */
public final class ValueText {
    private static final int LONGEST_QUOTED = 200;

    private final WallClock clock;

    public ValueText(ZoneId zone) {
        clock = new WallClock(zone);
    }

    /** A type as error messages name it. */
    public static String quoted(DataType type) {
        return '"' + type.toString().toUpperCase(Locale.ROOT) + '"';
    }

    /** The text of a value, or null for NULL. */
    public @Nullable String render(Vector vector, int row) {
        if (vector.isNull(row)) {
            return null;
        }
        if (vector.base() instanceof BytesVector strings) {
            return strings.getString(vector.baseRow(row));
        }
        StringBuilder out = new StringBuilder();
        append(out, vector, row);
        return out.toString();
    }

    /** A value as error messages and plans show it: like a literal, and cut short if it is long. */
    public String describe(Vector vector, int row) {
        String whole = render(vector, row);
        if (whole == null) {
            return "NULL";
        }
        String text = whole.length() > LONGEST_QUOTED ? whole.substring(0, LONGEST_QUOTED) + "..." : whole;
        return switch (vector.type().kind()) {
            case STRING, BINARY -> "'" + text + "'";
            case DATE, TIMESTAMP, TIMESTAMP_NTZ -> vector.type().kind() + " '" + text + "'";
            default -> text;
        };
    }

    /** Writes NULL as {@code null}, as within a nested value. */
    public void append(StringBuilder out, Vector vector, int row) {
        if (vector.isNull(row)) {
            out.append("null");
            return;
        }
        FlatVector values = vector.base();
        int slot = vector.baseRow(row);
        DataType type = vector.type();
        switch (type.kind()) {
            case VOID -> out.append("null");
            case BOOLEAN -> out.append(values.getLong(slot) != 0);
            case TINYINT, SMALLINT, INT, BIGINT -> out.append(values.getLong(slot));
            case FLOAT -> out.append((float) values.getDouble(slot));
            case DOUBLE -> out.append(values.getDouble(slot));
            case DECIMAL -> appendDecimal(out, values, slot, ((DecimalType) type).scale());
            case STRING, BINARY -> out.append(values.asBytes().getString(slot));
            case DATE -> appendDate(out, values.getLong(slot));
            case TIMESTAMP -> appendTimestamp(out, clock.toLocal(values.getLong(slot)));
            case TIMESTAMP_NTZ -> appendTimestamp(out, values.getLong(slot));
            case YEAR_MONTH_INTERVAL, DAY_TIME_INTERVAL ->
                Intervals.append(out, values.getLong(slot), (IntervalType) type);
            case CALENDAR_INTERVAL -> {
                List<Vector> parts = values.asStructs().fields();
                out.append(Intervals.calendarText(
                        parts.get(0).getLong(slot),
                        parts.get(1).getLong(slot),
                        parts.get(2).getLong(slot)));
            }
            case ARRAY -> appendArray(out, values.asArrays(), slot);
            case MAP -> appendMap(out, values.asMaps(), slot);
            case STRUCT -> appendStruct(out, values.asStructs().fields(), slot);
        }
    }

    static void appendPadded(StringBuilder out, long value, int width) {
        for (int digits = width - 1; digits > 0 && value < Int128.powerOfTen(digits); digits--) {
            out.append('0');
        }
        out.append(value);
    }

    /** The fraction of a second, without trailing zeros. */
    static void appendFraction(StringBuilder out, long micros) {
        if (micros != 0) {
            appendPadded(out.append('.'), micros, 6);
            while (out.charAt(out.length() - 1) == '0') {
                out.setLength(out.length() - 1);
            }
        }
    }

    private static void appendDecimal(StringBuilder out, FlatVector values, int slot, int scale) {
        if (!(values instanceof LongVector longs)) {
            out.append(new Int128().load(values, slot).toBigDecimal(scale).toPlainString());
            return;
        }
        long unscaled = longs.values()[slot];
        out.append(unscaled < 0 ? "-" : "").append(Math.abs(unscaled / Int128.powerOfTen(scale)));
        if (scale > 0) {
            appendPadded(out.append('.'), Math.abs(unscaled % Int128.powerOfTen(scale)), scale);
        }
    }

    private static void appendDate(StringBuilder out, long days) {
        long year = Dates.year(days);
        if (year < 0 || year > 9999) {
            out.append(year < 0 ? '-' : '+');
        }
        appendPadded(out, Math.abs(year), 4);
        appendPadded(out.append('-'), Dates.month(days), 2);
        appendPadded(out.append('-'), Dates.day(days), 2);
    }

    private static void appendTimestamp(StringBuilder out, long local) {
        appendDate(out, Math.floorDiv(local, MICROS_PER_DAY));
        long time = Math.floorMod(local, MICROS_PER_DAY);
        appendPadded(out.append(' '), time / MICROS_PER_HOUR, 2);
        appendPadded(out.append(':'), time / MICROS_PER_MINUTE % 60, 2);
        appendPadded(out.append(':'), time / MICROS_PER_SECOND % 60, 2);
        appendFraction(out, time % MICROS_PER_SECOND);
    }

    private void appendArray(StringBuilder out, ArrayVector arrays, int slot) {
        out.append('[');
        for (int i = 0; i < arrays.lengths()[slot]; i++) {
            append(out.append(i > 0 ? ", " : ""), arrays.elements(), arrays.starts()[slot] + i);
        }
        out.append(']');
    }

    private void appendMap(StringBuilder out, MapVector maps, int slot) {
        out.append('{');
        for (int i = 0; i < maps.lengths()[slot]; i++) {
            append(out.append(i > 0 ? ", " : ""), maps.keys(), maps.starts()[slot] + i);
            append(out.append(" -> "), maps.values(), maps.starts()[slot] + i);
        }
        out.append('}');
    }

    private void appendStruct(StringBuilder out, List<Vector> fields, int slot) {
        out.append('{');
        for (int i = 0; i < fields.size(); i++) {
            append(out.append(i > 0 ? ", " : ""), fields.get(i), slot);
        }
        out.append('}');
    }
}
