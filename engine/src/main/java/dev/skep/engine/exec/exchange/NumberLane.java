package dev.skep.engine.exec.exchange;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** Numbers as offsets from a base, in few whole bytes. A piece holds the width, the base unless all are zero, and them. */
record NumberLane(int width, long base, Placement placement, Scatter scatter) implements Lane {
    static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    /** In the place of a width: every value is zero, as the flags of a column without NULLs are. */
    static final byte ZEROS = -1;

    /** Puts each row's offset at its slot. */
    interface Scatter {
        void into(byte[] slotBytes);
    }

    static NumberLane ofFlags(boolean @Nullable [] flags, Placement placement) {
        if (flags == null) {
            return new NumberLane(0, 0, placement, out -> {});
        }
        return new NumberLane(1, 0, placement, out -> {
            int[] slots = placement.slots();
            for (int row = 0, rows = placement.rows(); row < rows; row++) {
                out[slots[row]] = (byte) (flags[row] ? 1 : 0);
            }
        });
    }

    static NumberLane ofLongs(long[] values, Placement placement) {
        long first = placement.rows() == 0 ? 0 : values[0];
        int width = bytesOf(distanceBits(values, placement.rows(), first));
        long base = width == 0 ? first : first - (1L << (Byte.SIZE * width - 1));
        return new NumberLane(width, base, placement, out -> {
            int[] slots = placement.slots();
            for (int row = 0, rows = placement.rows(); row < rows; row++) {
                LONGS.set(out, slots[row] * width, values[row] - base);
            }
        });
    }

    static NumberLane ofDoubles(double[] values, Placement placement) {
        return new NumberLane(Long.BYTES, 0, placement, out -> {
            int[] slots = placement.slots();
            for (int row = 0, rows = placement.rows(); row < rows; row++) {
                LONGS.set(out, slots[row] * Long.BYTES, Double.doubleToRawLongBits(values[row]));
            }
        });
    }

    static NumberLane ofLengths(int[] lengths, Placement placement) {
        int bits = 0;
        for (int row = 0, rows = placement.rows(); row < rows; row++) {
            bits |= lengths[row];
        }
        int width = bytesOf(bits);
        return new NumberLane(width, 0, placement, out -> {
            int[] slots = placement.slots();
            for (int row = 0, rows = placement.rows(); row < rows; row++) {
                LONGS.set(out, slots[row] * width, (long) lengths[row]);
            }
        });
    }

    @Override
    public int size(int chunk) {
        return isZeros() ? 1 : 1 + Long.BYTES + width * placement.rowCounts()[chunk];
    }

    /** Scattering straight into the chunks is slower: each store would wait for its chunk's cursor. */
    @Override
    public void write(int[] cursors, byte[] out, byte[] scratch) {
        if (width > 0) {
            scatter.into(scratch);
        }
        int[] rowCounts = placement.rowCounts();
        for (int chunk = 0, slot = 0; chunk < cursors.length; slot += rowCounts[chunk++] + Placement.GAP) {
            int at = cursors[chunk];
            out[at] = isZeros() ? ZEROS : (byte) width;
            if (!isZeros()) {
                LONGS.set(out, at + 1, base);
                System.arraycopy(scratch, slot * width, out, at + 1 + Long.BYTES, rowCounts[chunk] * width);
            }
            cursors[chunk] = at + size(chunk);
        }
    }

    @Override
    public int scratchBytes() {
        return Math.multiplyExact(width, placement.slotCount());
    }

    private boolean isZeros() {
        return width == 0 && base == 0;
    }

    /** The bits that hold each value's distance with its sign. Unlike a minimum and a maximum, this is vectorised. */
    private static long distanceBits(long[] values, int count, long from) {
        long bits = 0;
        for (int row = 0; row < count; row++) {
            long distance = values[row] - from;
            bits |= distance ^ (distance << 1);
        }
        return bits;
    }

    private static int bytesOf(long bits) {
        return (Long.SIZE + 7 - Long.numberOfLeadingZeros(bits)) / Byte.SIZE;
    }
}
