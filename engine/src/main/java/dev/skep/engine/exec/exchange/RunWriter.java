package dev.skep.engine.exec.exchange;

import dev.skep.engine.vector.Batch;
import dev.skep.engine.vector.FlatVector;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/** Turns one producer's batches into runs: it stages rows as they come, then counting-sorts and packs them. */
final class RunWriter {
    private final List<StagedColumn> columns;
    private final RunStore store;
    private final long runBytes;
    private final ChunkWriter packer = new ChunkWriter();
    private int[] rowGroups = {};
    private int[] order = {};
    private int[] pieceEnds = {};
    private byte[] spillBuffer = {};
    private int rows;
    private long stagedBytes;

    RunWriter(List<StagedColumn> columns, RunStore store, long runBytes) {
        this.columns = columns;
        this.store = store;
        this.runBytes = runBytes;
    }

    /** Stages a batch of the stored columns, whose row {@code i} belongs to {@code groups[i]}. */
    void add(Batch batch, int[] groups) {
        if (rows + batch.size() > rowGroups.length) {
            rowGroups = Arrays.copyOf(rowGroups, Math.max(rows + batch.size(), 2 * rowGroups.length));
        }
        System.arraycopy(groups, 0, rowGroups, rows, batch.size());
        for (int i = 0; i < columns.size(); i++) {
            stagedBytes += columns.get(i).append(batch.column(i), batch.size());
        }
        stagedBytes += 2L * Integer.BYTES * batch.size();
        rows += batch.size();
    }

    boolean isFull() {
        return stagedBytes >= runBytes;
    }

    boolean isEmpty() {
        return rows == 0;
    }

    /** Packs the staged rows; {@code sharedGroups} gives, for each group that was passed in, its number in the run. */
    Run finishRun(int[] sharedGroups, int groupCount) {
        int[] ends = sortByGroup(sharedGroups, groupCount);
        int most = Math.min(groupCount, rows) + rows / Batch.TARGET_ROWS;
        int[] groups = new int[most];
        int[] rowCounts = new int[most];
        int chunks = 0;
        for (int group = 0, start = 0; group < groupCount; group++) {
            for (; start < ends[group]; start += rowCounts[chunks++]) {
                groups[chunks] = group;
                rowCounts[chunks] = Math.min(Batch.TARGET_ROWS, ends[group] - start);
            }
        }
        BitSet idColumns = packColumns(rowCounts, chunks);
        int size = packer.size() + ChunkWriter.PADDING;
        boolean inMemory = store.admit(size, chunks);
        if (!inMemory && spillBuffer.length < size) {
            spillBuffer = new byte[size + size / 8];
        }
        byte[] bytes = inMemory ? new byte[size] : spillBuffer;
        int[] offsets = joinPieces(chunks, bytes);
        long position = inMemory ? 0 : store.spillFile().append(bytes, 0, size);
        rows = 0;
        stagedBytes = 0;
        return new Run(
                Arrays.copyOf(groups, chunks),
                Arrays.copyOf(rowCounts, chunks),
                offsets,
                idColumns,
                inMemory ? bytes : null,
                position);
    }

    /** Fills {@code order}, keeping each group's rows in the order of their arrival, and returns where each ends. */
    private int[] sortByGroup(int[] sharedGroups, int groupCount) {
        int[] next = new int[groupCount + 1];
        for (int row = 0; row < rows; row++) {
            rowGroups[row] = sharedGroups[rowGroups[row]];
            next[rowGroups[row] + 1]++;
        }
        for (int group = 1; group <= groupCount; group++) {
            next[group] += next[group - 1];
        }
        if (order.length < rows) {
            order = new int[rowGroups.length];
        }
        for (int row = 0; row < rows; row++) {
            order[next[rowGroups[row]]++] = row;
        }
        return next;
    }

    /** A column at a time, so that its scattered reads stay within the cache. */
    private BitSet packColumns(int[] rowCounts, int chunks) {
        if (pieceEnds.length <= chunks * columns.size()) {
            pieceEnds = new int[chunks * columns.size() + 1];
        }
        BitSet idColumns = new BitSet();
        packer.reset();
        for (int i = 0, piece = 1; i < columns.size(); i++) {
            StagedColumn column = columns.get(i);
            idColumns.set(i, column.holdsIds());
            FlatVector staged = column.rows();
            for (int chunk = 0, from = 0; chunk < chunks; from += rowCounts[chunk++]) {
                packer.write(staged, order, from, rowCounts[chunk]);
                pieceEnds[piece++] = packer.size();
            }
            column.reset();
        }
        return idColumns;
    }

    /** Puts each chunk's columns side by side, so that one read fetches it from a spill file. */
    private int[] joinPieces(int chunks, byte[] out) {
        int[] offsets = new int[chunks + 1];
        int at = 0;
        for (int chunk = 0; chunk < chunks; chunk++) {
            for (int piece = chunk; piece < chunks * columns.size(); piece += chunks) {
                int length = pieceEnds[piece + 1] - pieceEnds[piece];
                System.arraycopy(packer.bytes(), pieceEnds[piece], out, at, length);
                at += length;
            }
            offsets[chunk + 1] = at;
        }
        return offsets;
    }
}
