package dev.skep.engine.expression;

import dev.skep.connector.DataType;
import dev.skep.engine.function.Scratch;
import dev.skep.engine.vector.Batch;
import dev.skep.engine.vector.Layout;
import dev.skep.engine.vector.LongVector;
import dev.skep.engine.vector.Vector;
import dev.skep.engine.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** CASE or COALESCE: each row takes its value from the first branch that is for it. */
final class Choice implements Evaluator {
    private final DataType type;
    private final List<Branch> branches;
    private final boolean conditional;
    private final Selection open = new Selection();
    private final Selection chosen = new Selection();
    private final List<Vector> results = new ArrayList<>();
    private final VectorBuilder out;
    private final Scratch scratch = new Scratch();
    /** For each row, the result that holds its value, and where. */
    private int[] resultOf = {};

    private int[] rowInResult = {};

    /** If {@code conditional}, the branches are those of a CASE. */
    Choice(DataType type, List<Branch> branches, boolean conditional) {
        this.type = type;
        this.branches = branches;
        this.conditional = conditional;
        out = VectorBuilder.of(type);
    }

    @Override
    public Vector evaluate(Batch batch) {
        int size = batch.size();
        if (resultOf.length < size) {
            resultOf = new int[size];
            rowInResult = new int[size];
        }
        open.selectAll(size);
        results.clear();
        int last = branches.size() - 1;
        for (int i = 0; i < last && open.count > 0; i += conditional ? 2 : 1) {
            if (conditional) {
                takeWhere(branches.get(i).evaluate(batch, open).asLongs(), branches.get(i + 1), batch);
            } else {
                takeUnlessNull(branches.get(i).evaluate(batch, open));
            }
        }
        take(branches.get(last), batch, open);
        if (results.size() == 1) {
            return results.get(0);
        }
        return Layout.of(type) == Layout.LONG ? mergeLongs(size) : merge(size);
    }

    private Vector merge(int size) {
        out.reset();
        for (int row = 0; row < size; row++) {
            out.append(results.get(resultOf[row]), rowInResult[row]);
        }
        return out.build();
    }

    private Vector mergeLongs(int size) {
        LongVector[] parts = new LongVector[results.size()];
        boolean anyNull = false;
        for (int i = 0; i < parts.length; i++) {
            parts[i] = results.get(i).asLongs();
            anyNull |= parts[i].nulls() != null;
        }
        long[] values = scratch.longs(size);
        boolean[] nulls = anyNull ? new boolean[size] : null;
        pick(parts, size, values, nulls);
        return new LongVector(type, size, values, nulls);
    }

    private void pick(LongVector[] parts, int size, long[] values, boolean @Nullable [] nulls) {
        for (int row = 0; row < size; row++) {
            LongVector part = parts[resultOf[row]];
            values[row] = part.values()[rowInResult[row]];
            if (nulls != null) {
                nulls[row] = part.isNull(rowInResult[row]);
            }
        }
    }

    private void takeWhere(LongVector condition, Branch result, Batch batch) {
        chosen.clear(batch.size());
        int stillOpen = 0;
        for (int at = 0; at < open.count; at++) {
            if (!condition.isNull(at) && condition.values()[at] != 0) {
                chosen.rows[chosen.count++] = open.rows[at];
            } else {
                open.rows[stillOpen++] = open.rows[at];
            }
        }
        open.count = stillOpen;
        take(result, batch, chosen);
    }

    private void takeUnlessNull(Vector values) {
        int stillOpen = 0;
        for (int at = 0; at < open.count; at++) {
            if (values.isNull(at)) {
                open.rows[stillOpen++] = open.rows[at];
            } else {
                point(open.rows[at], at);
            }
        }
        open.count = stillOpen;
        results.add(values);
    }

    private void take(Branch result, Batch batch, Selection rows) {
        if (rows.count > 0) {
            for (int at = 0; at < rows.count; at++) {
                point(rows.rows[at], at);
            }
            results.add(result.evaluate(batch, rows));
        }
    }

    /** Gives a row its value from the result that is added next. */
    private void point(int row, int at) {
        resultOf[row] = results.size();
        rowInResult[row] = at;
    }
}
