package dev.skep.engine.command.write;

import java.util.BitSet;
import java.util.Map;
import java.util.TreeMap;

/** A set of the addresses that {@link RowChange#address} makes, at one bit for each row. */
final class RowAddresses {
    private final Map<Integer, BitSet> rowsByPart = new TreeMap<>();
    private int lastPart = -1;
    private BitSet lastRows = new BitSet();

    /** False if it was there already. */
    boolean add(long address) {
        int part = (int) (address >>> Integer.SIZE);
        if (part != lastPart) {
            lastPart = part;
            lastRows = rowsOf(part);
        }
        boolean isNew = !lastRows.get((int) address);
        lastRows.set((int) address);
        return isNew;
    }

    /** False if any of them was there already. */
    boolean addAll(RowAddresses others) {
        boolean allNew = true;
        for (Map.Entry<Integer, BitSet> part : others.rowsByPart.entrySet()) {
            BitSet rows = rowsOf(part.getKey());
            allNew &= !rows.intersects(part.getValue());
            rows.or(part.getValue());
        }
        return allNew;
    }

    long size() {
        return rowsByPart.values().stream().mapToLong(BitSet::cardinality).sum();
    }

    Map<Integer, BitSet> byPart() {
        return rowsByPart;
    }

    private BitSet rowsOf(int part) {
        return rowsByPart.computeIfAbsent(part, key -> new BitSet());
    }
}
