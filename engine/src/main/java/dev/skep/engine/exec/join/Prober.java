package dev.skep.engine.exec.join;

import dev.skep.engine.error.Condition;
import dev.skep.engine.exec.Execution;
import dev.skep.engine.expression.Evaluator;
import dev.skep.engine.expression.Expression.ColumnRef;
import dev.skep.engine.expression.Expressions;
import dev.skep.engine.expression.RowSelector;
import dev.skep.engine.plan.Plan.JoinType;
import dev.skep.engine.vector.Batch;
import dev.skep.engine.vector.BatchStream;
import dev.skep.engine.vector.Vector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Joins the batches of one slice to a table, on one thread. */
final class Prober {
    /** A probe row's number is that of its slice, above so many bits for its place in the slice. */
    private static final int PLACE_BITS = 40;

    private final JoinTable table;
    private final JoinSpec spec;
    private final Execution execution;
    private final Pairs pairs = new Pairs();
    private final JoinedColumns output;
    private final JoinedColumns residualColumns;
    private final RowSelector residual;
    private final JoinedColumns testColumns;
    private final Evaluator test;
    private long rowsBefore;

    Prober(JoinTable table, int slice, Execution execution) {
        this.table = table;
        this.execution = execution;
        spec = table.spec;
        rowsBefore = (slice + 1L) << PLACE_BITS;
        output = new JoinedColumns(spec, spec.output);
        List<ColumnRef> read = List.copyOf(Expressions.referencedColumns(spec.residual));
        residualColumns = new JoinedColumns(spec, read);
        residual = new RowSelector(Expressions.allOf(spec.residual), read);
        List<ColumnRef> tested = List.copyOf(Expressions.referencedColumns(spec.test));
        testColumns = new JoinedColumns(spec, tested);
        test = Evaluator.compile(Expressions.allOf(spec.test), tested);
    }

    /** The output for a batch, if the table is the whole build side. */
    BatchStream probe(Batch batch) {
        return probe(batch, newMatches(batch), true);
    }

    Matches newMatches(Batch batch) {
        return new Matches(spec.tracksProbe ? batch.size() : 0, spec.type);
    }

    /** {@code matches} are the batch's in earlier blocks. Its rows that depend on them all come with the last block. */
    BatchStream probe(Batch batch, Matches matches, boolean lastBlock) {
        pairs.start(table.index, spec.probe.keys(batch, spec.keyCount()), null);
        boolean concludes = spec.tracksProbe && lastBlock;
        if (spec.type.outputsRight()) {
            return pairsOf(batch, matches, concludes);
        }
        int testKeys = spec.keyCount() - spec.conditionKeys;
        flag(table.index, batch, matches, true, spec.test.size() > testKeys);
        if (testKeys > 0) {
            flagUnknown(batch, matches);
        }
        if (!concludes) {
            return () -> null;
        }
        int count = matches.select(spec.type, 0, batch.size(), pairs.probeRows);
        return BatchStream.of(List.of(output.ofOneSide(false, batch, pairs.probeRows, count, matches)));
    }

    private BatchStream pairsOf(Batch batch, Matches matches, boolean concludes) {
        long firstRow = rowsBefore;
        rowsBefore += batch.size();
        return new BatchStream() {
            private boolean done;

            @Override
            public @Nullable Batch next() {
                while (!done) {
                    nextRound(batch);
                    note(matches, firstRow);
                    done = !pairs.hasMore();
                    if (done && concludes) {
                        pairs.addUnmatched(matches.found);
                    }
                    if (pairs.count > 0) {
                        return output.ofPairs(batch, table.rows, pairs);
                    }
                }
                return null;
            }
        };
    }

    private void nextRound(Batch batch) {
        execution.checkRunning();
        pairs.nextRound();
        if (!spec.residual.isEmpty() && pairs.count > 0) {
            int kept = residual.select(residualColumns.ofPairs(batch, table.rows, pairs));
            pairs.keep(residual.rows(), kept);
        }
    }

    private void note(Matches matches, long firstRow) {
        for (int i = 0; spec.type == JoinType.SINGLE && i < pairs.count; i++) {
            int row = pairs.probeRows[i];
            if (spec.buildLeft ? !table.claim(pairs.buildRows[i], firstRow + row) : matches.found[row]) {
                throw Condition.SCALAR_SUBQUERY_TOO_MANY_ROWS.error(
                        "A subquery that is used as a value gave more than one row.");
            }
            if (!spec.buildLeft) {
                matches.found[row] = true;
            }
        }
        for (int i = 0; spec.tracksProbe && i < pairs.count; i++) {
            matches.found[pairs.probeRows[i]] = true;
        }
        for (int i = 0; spec.tracksBuild && i < pairs.count; i++) {
            table.matches.found[pairs.buildRows[i]] = true;
        }
    }

    /** Visits the pairs in which a key of the test is NULL on either side. A test of that key alone is then NULL. */
    private void flagUnknown(Batch batch, Matches matches) {
        Batch keys = spec.probe.keys(batch, spec.conditionKeys);
        if (table.nullTestRows != null) {
            pairs.start(table.nullTestRows, keys, null);
            flag(table.nullTestRows, batch, matches, false, spec.test.size() > 1);
        }
        int[] nullRows = spec.rowsWithNullTestKey(spec.probe, batch);
        if (nullRows.length > 0) {
            pairs.start(table.byCondition(), keys, nullRows);
            flag(table.byCondition(), batch, matches, false, spec.test.size() > 1);
        }
    }

    private void flag(JoinIndex index, Batch batch, Matches probeMatches, boolean keysEqual, boolean needsTest) {
        Matches matches = spec.tracksBuild ? table.matches : probeMatches;
        boolean[] best = keysEqual ? matches.found : matches.unknown;
        if (spec.residual.isEmpty() && !needsTest) {
            // All pairs of one key have the same outcome, so the first speaks for the others.
            pairs.firstPairsOnly();
            for (int i = 0; i < pairs.count; i++) {
                if (spec.tracksBuild) {
                    index.flagChain(pairs.buildRows[i], best);
                } else {
                    best[pairs.probeRows[i]] = true;
                }
            }
        }
        while (pairs.hasMore()) {
            nextRound(batch);
            int[] rows = spec.tracksBuild ? pairs.buildRows : pairs.probeRows;
            Vector truth =
                    needsTest && pairs.count > 0 ? test.evaluate(testColumns.ofPairs(batch, table.rows, pairs)) : null;
            for (int i = 0; i < pairs.count; i++) {
                if (truth != null && truth.isNull(i)) {
                    matches.unknown[rows[i]] = true;
                } else if (truth == null || truth.getLong(i) != 0) {
                    best[rows[i]] = true;
                }
            }
            if (spec.tracksProbe) {
                pairs.dismiss(best);
            }
        }
    }
}
