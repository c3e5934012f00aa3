package dev.skep.cli;

import static java.util.Objects.requireNonNull;

import dev.skep.connector.DataType;
import dev.skep.connector.Field;
import dev.skep.engine.error.Cancellation;
import dev.skep.engine.function.Casts;
import dev.skep.engine.function.EvalMode;
import dev.skep.engine.function.Kernel;
import dev.skep.engine.session.Result;
import dev.skep.engine.vector.Batch;
import dev.skep.engine.vector.BatchStream;
import dev.skep.engine.vector.Vector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A result, a row at a time, with each value as it is or as {@code CAST(x AS STRING)}. */
final class ResultRows {
    private final Result result;
    private final BatchStream batches;
    private final Cancellation cancellation;
    private final Map<DataType, Kernel> casts = new HashMap<>();
    private final Map<Integer, List<@Nullable Object>> texts = new HashMap<>();
    private @Nullable Batch batch;
    private int row;
    private long count;
    private boolean ended;

    ResultRows(Result result, Cancellation cancellation) {
        this.result = result;
        this.cancellation = cancellation;
        batches = requireNonNull(result.rows());
    }

    List<Field> columns() {
        return result.columns();
    }

    boolean next() {
        cancellation.check();
        row++;
        while (!ended && (batch == null || row >= batch.size())) {
            batch = batches.next();
            ended = batch == null;
            row = 0;
            texts.clear();
        }
        count += ended ? 0 : 1;
        return !ended;
    }

    /** How many rows have been read. */
    long count() {
        return count;
    }

    @Nullable
    Object value(int column) {
        return requireNonNull(batch).columns().get(column).getObject(row);
    }

    @Nullable
    String text(int column) {
        return (String) texts.computeIfAbsent(column, this::textsOfBatch).get(row);
    }

    String text(DataType type, Object value) {
        return (String)
                requireNonNull(asText(Vector.of(type, List.of(value)), 1).getObject(0));
    }

    /** Copied out, since columns of one type share a cast, which reuses its vector. */
    private List<@Nullable Object> textsOfBatch(int column) {
        Batch present = requireNonNull(batch);
        Vector cast = asText(present.columns().get(column), present.size());
        List<@Nullable Object> strings = new ArrayList<>(present.size());
        for (int i = 0; i < present.size(); i++) {
            strings.add(cast.getObject(i));
        }
        return strings;
    }

    private Vector asText(Vector values, int size) {
        return values.type().equals(DataType.STRING)
                ? values
                : casts.computeIfAbsent(
                                values.type(),
                                type -> Casts.kernel(type, DataType.STRING, EvalMode.ANSI, result.zone(), null))
                        .apply(List.of(values), size);
    }
}
