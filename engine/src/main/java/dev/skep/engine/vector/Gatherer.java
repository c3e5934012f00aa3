package dev.skep.engine.vector;

import java.util.ArrayList;
import java.util.List;

/** Takes rows as {@link Vector#take} does, but into arrays that it uses again at the next call for that column. */
public final class Gatherer {
    private final long[][] longs;
    private final int[][] ids;

    public Gatherer(int columnCount) {
        longs = new long[columnCount][0];
        ids = new int[columnCount][0];
    }

    public Batch take(Batch batch, int[] rows, int count) {
        List<Vector> taken = new ArrayList<>(batch.columnCount());
        for (int column = 0; column < batch.columnCount(); column++) {
            taken.add(take(column, batch.column(column), rows, count));
        }
        return new Batch(taken, count);
    }

    public Vector take(int column, Vector vector, int[] rows, int count) {
        if (vector instanceof LongVector source) {
            if (longs[column].length < count) {
                longs[column] = new long[count + count / 4];
            }
            Gather.longs(source.values(), rows, count, longs[column]);
            return new LongVector(source.type(), count, longs[column], Gather.nulls(source.nulls(), rows, count));
        }
        if (vector instanceof DictionaryVector source) {
            if (ids[column].length < count) {
                ids[column] = new int[count + count / 4];
            }
            Gather.ints(source.ids(), rows, count, ids[column]);
            return new DictionaryVector(source.base(), count, ids[column], Gather.nulls(source.nulls(), rows, count));
        }
        return vector.take(rows, count);
    }
}
