package dev.skep.engine.function.datetime;

import static dev.skep.connector.DataType.INT;

import dev.skep.connector.DataType.IntervalUnit;
import dev.skep.engine.function.Kernel;
import dev.skep.engine.function.Scratch;
import dev.skep.engine.function.value.Dates;
import dev.skep.engine.vector.LongVector;
import dev.skep.engine.vector.Vector;
import java.util.List;

/** The year, month or day of dates. Partition columns are often made of these, so each has a loop of its own. */
final class CalendarField implements Kernel {
    private final IntervalUnit field;
    private final Scratch scratch = new Scratch();

    CalendarField(IntervalUnit field) {
        this.field = field;
    }

    @Override
    public Vector apply(List<Vector> arguments, int size) {
        LongVector dates = arguments.get(0).asLongs();
        long[] days = dates.values();
        long[] out = scratch.longs(size);
        if (field == IntervalUnit.YEAR) {
            for (int row = 0; row < size; row++) {
                out[row] = Dates.year(days[row]);
            }
        } else if (field == IntervalUnit.MONTH) {
            for (int row = 0; row < size; row++) {
                out[row] = Dates.month(days[row]);
            }
        } else {
            for (int row = 0; row < size; row++) {
                out[row] = Dates.day(days[row]);
            }
        }
        return new LongVector(INT, size, out, dates.nulls());
    }
}
