package dev.skep.engine.exec.window;

import dev.skep.connector.DataType;
import dev.skep.engine.expression.Evaluator;
import dev.skep.engine.plan.WindowCall;
import dev.skep.engine.vector.DoubleVector;
import dev.skep.engine.vector.Layout;
import dev.skep.engine.vector.LongVector;
import dev.skep.engine.vector.Vector;

/** The functions that depend only on a row's place in its partition. */
final class Ranking implements WindowFunction {
    private final WindowCall call;
    private final long buckets;
    private final long[] ranks = new long[PagedRows.PAGE_ROWS];
    private final double[] fractions = new double[PagedRows.PAGE_ROWS];
    private long denseRank;

    Ranking(WindowCall call) {
        this.call = call;
        buckets = call.kind() == WindowCall.Kind.NTILE
                ? Evaluator.constant(call.arguments().get(0)).getLong(0)
                : 1;
    }

    @Override
    public Vector evaluate(Places places) {
        for (int i = 0; i < places.size(); i++) {
            int start = places.partitionStarts[i];
            int size = places.partitionEnds[i] - start;
            int before = places.first + i - start;
            int beforePeers = places.peerStarts[i] - start;
            switch (call.kind()) {
                case ROW_NUMBER -> ranks[i] = before + 1L;
                case RANK -> ranks[i] = beforePeers + 1L;
                case DENSE_RANK -> {
                    denseRank = before == 0 ? 1 : denseRank + (before == beforePeers ? 1 : 0);
                    ranks[i] = denseRank;
                }
                case PERCENT_RANK -> fractions[i] = beforePeers / (double) Math.max(1, size - 1);
                case CUME_DIST -> fractions[i] = (places.peerEnds[i] - start) / (double) size;
                default -> ranks[i] = bucket(before, size);
            }
        }
        DataType type = call.column().type();
        return Layout.of(type) == Layout.DOUBLE
                ? new DoubleVector(type, places.size(), fractions, null)
                : new LongVector(type, places.size(), ranks, null);
    }

    /** The first buckets take one row more than the others. */
    private long bucket(int before, int size) {
        long rows = size / buckets;
        long larger = size % buckets;
        return 1 + (before < larger * (rows + 1) ? before / (rows + 1) : (before - larger) / rows);
    }
}
