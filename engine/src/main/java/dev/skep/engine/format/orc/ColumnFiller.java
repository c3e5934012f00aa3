package dev.skep.engine.format.orc;

import dev.skep.engine.error.Condition;
import dev.skep.engine.format.LegacyCalendar;
import dev.skep.engine.vector.ArrayVector;
import dev.skep.engine.vector.FlatVector;
import dev.skep.engine.vector.LongValues;
import dev.skep.engine.vector.LongVector;
import dev.skep.engine.vector.MapVector;
import dev.skep.engine.vector.Vector;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.Arrays;
import org.apache.hadoop.hive.common.type.HiveDecimal;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DateColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DecimalColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DoubleColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ListColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.MapColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.MultiValuedColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.StructColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.TimestampColumnVector;

/** Copies Skep's vectors into the library's. Dates and timestamps move to the file's calendar. */
final class ColumnFiller {
    private final LegacyCalendar calendar = new LegacyCalendar(ZoneId.systemDefault());
    private final boolean proleptic;

    ColumnFiller(boolean proleptic) {
        this.proleptic = proleptic;
    }

    /** Strings are not copied, so the target is valid only as long as the vector. */
    void fill(String column, Vector vector, ColumnVector target) {
        FlatVector source = vector.flatten();
        int size = source.size();
        target.reset();
        target.ensureSize(size, false);
        boolean[] nulls = source.nulls();
        if (nulls != null) {
            target.noNulls = false;
            System.arraycopy(nulls, 0, target.isNull, 0, size);
        }
        if (target instanceof LongColumnVector longs) {
            System.arraycopy(source.asLongs().values(), 0, longs.vector, 0, size);
            if (target instanceof DateColumnVector dates) {
                dates.setUsingProlepticCalendar(proleptic);
                if (!proleptic) {
                    rebaseDates(source, longs.vector);
                }
            }
        } else if (target instanceof DoubleColumnVector doubles) {
            System.arraycopy(source.asDoubles().values(), 0, doubles.vector, 0, size);
        } else if (target instanceof BytesColumnVector strings) {
            Arrays.fill(strings.vector, 0, size, source.asBytes().data());
            System.arraycopy(source.asBytes().starts(), 0, strings.start, 0, size);
            System.arraycopy(source.asBytes().lengths(), 0, strings.length, 0, size);
        } else if (target instanceof TimestampColumnVector timestamps) {
            fillTimestamps(column, source.asLongs(), timestamps.setUsingProlepticCalendar(proleptic));
        } else if (target instanceof DecimalColumnVector decimals) {
            for (int row = 0; row < size; row++) {
                if (source.getObject(row) instanceof BigDecimal value) {
                    decimals.vector[row].set(HiveDecimal.create(value));
                }
            }
        } else if (target instanceof StructColumnVector structs) {
            for (int i = 0; i < structs.fields.length; i++) {
                fill(column, source.asStructs().fields().get(i), structs.fields[i]);
            }
        } else if (target instanceof ListColumnVector lists) {
            ArrayVector arrays = source.asArrays();
            int[] used = pack(source, arrays.starts(), arrays.lengths(), lists);
            fill(column, arrays.elements().take(used, used.length), lists.child);
        } else {
            MapVector maps = source.asMaps();
            MapColumnVector entries = (MapColumnVector) target;
            int[] used = pack(source, maps.starts(), maps.lengths(), entries);
            fill(column, maps.keys().take(used, used.length), entries.keys);
            fill(column, maps.values().take(used, used.length), entries.values);
        }
    }

    /** Lays the ranges back to back, and returns the positions of their elements. */
    private static int[] pack(FlatVector source, int[] starts, int[] lengths, MultiValuedColumnVector target) {
        int count = 0;
        for (int row = 0; row < source.size(); row++) {
            int length = source.isNull(row) ? 0 : lengths[row];
            target.offsets[row] = count;
            target.lengths[row] = length;
            count = Math.addExact(count, length);
        }
        target.childCount = count;
        int[] used = new int[count];
        for (int row = 0, at = 0; row < source.size(); row++) {
            for (int i = 0; i < target.lengths[row]; i++) {
                used[at++] = starts[row] + i;
            }
        }
        return used;
    }

    private void rebaseDates(FlatVector source, long[] days) {
        for (int row = 0; row < source.size(); row++) {
            if (!source.isNull(row)) {
                days[row] = calendar.toLegacyDays(days[row]);
            }
        }
    }

    private void fillTimestamps(String column, LongVector source, TimestampColumnVector target) {
        for (int row = 0; row < source.size(); row++) {
            if (source.isNull(row)) {
                continue;
            }
            long given = source.values()[row];
            long micros = proleptic ? calendar.toLegacyOffset(given) : calendar.toLegacyMicros(given);
            long readBack = proleptic ? calendar.rebaseOffset(micros) : calendar.rebaseMicros(micros);
            target.time[row] = Math.floorDiv(micros, 1000);
            target.nanos[row] = (int) Math.floorMod(micros, LongValues.MICROS_PER_SECOND) * 1000;
            // The format rounds seconds towards zero, and so cannot tell the last one before 1970 from the next.
            if ((micros < 0 && target.time[row] > -1000) || readBack != given) {
                throw Condition.DATETIME_OVERFLOW.error("ORC cannot hold the timestamp " + LongValues.toInstant(given)
                        + " of `" + column + "`, and would give back another. Use Parquet, or a TIMESTAMP_NTZ column.");
            }
        }
    }
}
