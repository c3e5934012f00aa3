package dev.skep.engine.exec.exchange;

import dev.skep.engine.vector.ByteRuns;
import dev.skep.engine.vector.BytesVector;

/** One array of a vector, on its way into chunks. It is read in order, since gathering each chunk's rows misses the cache. */
sealed interface Lane permits NumberLane, Lane.Bytes {
    /** The size of its piece of a chunk. */
    int size(int chunk);

    /** Writes each chunk's piece at that chunk's cursor, which it moves on. */
    void write(int[] cursors, byte[] out, byte[] scratch);

    int scratchBytes();

    /** The bytes of strings, back to back. It may write as far past a piece as {@link ByteRuns} does. */
    record Bytes(BytesVector strings, int[] totals, Placement placement) implements Lane {
        @Override
        public int size(int chunk) {
            return totals[chunk];
        }

        @Override
        public void write(int[] cursors, byte[] out, byte[] scratch) {
            int[] chunks = placement.chunks();
            int[] starts = strings.starts();
            int[] lengths = strings.lengths();
            byte[] data = strings.data();
            for (int row = 0, rows = placement.rows(); row < rows; row++) {
                int at = cursors[chunks[row]];
                cursors[chunks[row]] = at + lengths[row];
                ByteRuns.copy(data, starts[row], out, at, lengths[row]);
            }
        }

        @Override
        public int scratchBytes() {
            return 0;
        }
    }
}
