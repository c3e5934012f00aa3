package dev.skep.engine.function.datetime;

import static dev.skep.connector.DataType.INT;

import dev.skep.connector.DataType.IntervalUnit;
import dev.skep.engine.function.Kernel;
import dev.skep.engine.function.Scratch;
import dev.skep.engine.function.value.Dates;
import dev.skep.engine.vector.Batch;
import dev.skep.engine.vector.LongVector;
import dev.skep.engine.vector.Vector;
import java.util.List;

/** The year, month or day of dates. Partition columns are often made of these, so the answers are remembered. */
final class CalendarField implements Kernel {
    /** From 1970 until 2059. */
    private static final int REMEMBERED_DAYS = 1 << 15;

    private final IntervalUnit field;
    private final Scratch scratch = new Scratch();

    /** Zero for a day that has not come yet. Empty until a batch is large enough to pay for it. */
    private short[] known = {};

    CalendarField(IntervalUnit field) {
        this.field = field;
    }

    @Override
    public Vector apply(List<Vector> arguments, int size) {
        LongVector dates = arguments.get(0).asLongs();
        if (known.length == 0 && size >= Batch.TARGET_ROWS / 4) {
            known = new short[REMEMBERED_DAYS];
        }
        long[] out = scratch.longs(size);
        lookUp(dates.values(), size, out);
        return new LongVector(INT, size, out, dates.nulls());
    }

    private void lookUp(long[] days, int size, long[] out) {
        short[] answers = known;
        for (int row = 0; row < size; row++) {
            long day = days[row];
            int answer = day >= 0 && day < answers.length ? answers[(int) day] : 0;
            out[row] = answer != 0 ? answer : compute(day);
        }
    }

    private long compute(long day) {
        long answer = field == IntervalUnit.YEAR
                ? Dates.year(day)
                : field == IntervalUnit.MONTH ? Dates.month(day) : Dates.day(day);
        if (day >= 0 && day < known.length) {
            known[(int) day] = (short) answer;
        }
        return answer;
    }
}
