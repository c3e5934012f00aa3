package dev.skep.engine.format.lines;

import dev.skep.connector.Field;
import dev.skep.engine.error.Condition;
import dev.skep.engine.error.SkepException;
import dev.skep.engine.function.value.WallClock;
import dev.skep.engine.vector.LongValues;
import dev.skep.engine.vector.Vector;
import org.jspecify.annotations.Nullable;

/** The refusal of a value that a text file would give back as another. */
public final class Unwritable {
    private Unwritable() {}

    /** {@code reason} goes on from the value, as in "holds a line break"; {@code remedy} is an imperative. */
    public static SkepException value(Field column, @Nullable String text, String reason, String remedy) {
        return Condition.VALUE_WOULD_CHANGE.error("The value "
                + (text == null
                        ? "NULL"
                        : MalformedRows.shown(text).replace("\n", "\\n").replace("\r", "\\r")) + " of column `"
                + column.name() + "` " + reason + ", and would not read back as it is. " + remedy
                + ", or use Parquet.");
    }

    /** Hive's serdes write a timestamp with no offset, so of two that a clock shows alike, only the first reads back. */
    public static void refuseRepeatedTime(Field column, Vector values, int row, WallClock clock) {
        long instant = values.getLong(row);
        if (clock.toInstant(clock.toLocal(instant)) != instant) {
            throw value(
                    column,
                    LongValues.toInstant(instant).toString(),
                    "lies in an hour that a change of the clock repeats",
                    "Work in UTC");
        }
    }
}
