package dev.skep.engine.format.parquet.write;

import dev.skep.engine.vector.ArrayVector;
import dev.skep.engine.vector.Batch;
import dev.skep.engine.vector.ConstantVector;
import dev.skep.engine.vector.DictionaryVector;
import dev.skep.engine.vector.FlatVector;
import dev.skep.engine.vector.MapVector;
import dev.skep.engine.vector.StructVector;
import dev.skep.engine.vector.Vector;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;

/** Takes rows apart into the values and levels of their leaf columns. */
final class Shredder {
    /** A slot whose value, or an ancestor of it, is NULL or empty. */
    private static final int ABSENT = -1;

    /** One entry for each level that the leaves below will get: its row in the current vector, and its levels. */
    private record Slots(int count, int[] rows, int[] repetitions, int[] definitions) {
        Slots(int count) {
            this(count, new int[count], new int[count], new int[count]);
        }
    }

    private final List<ColumnWriter> leaves;
    private int nextLeaf;
    private Slots scratch = new Slots(0);

    Shredder(List<ColumnWriter> leaves) {
        this.leaves = leaves;
    }

    void write(Batch batch, int from, int count) throws IOException {
        nextLeaf = 0;
        for (Vector column : batch.columns()) {
            if (column.type().kind().isNested()) {
                Slots slots = new Slots(count);
                Arrays.setAll(slots.rows, i -> from + i);
                shred(column, slots, 0, true);
            } else {
                writeScalars(column, from, count);
            }
        }
    }

    private void writeScalars(Vector column, int from, int count) throws IOException {
        ColumnWriter leaf = leaves.get(nextLeaf++);
        boolean[] nulls = column instanceof DictionaryVector encoded
                ? encoded.nulls()
                : column.base().nulls();
        if (column instanceof ConstantVector) {
            nulls = column.isNull(0) ? column.flatten().nulls() : null;
        }
        if (nulls == null) {
            leaf.write(column, from, count);
            return;
        }
        if (scratch.count < count) {
            scratch = new Slots(count);
        }
        int present = findPresent(nulls, from, count, scratch.rows, scratch.definitions);
        if (present == count) {
            leaf.write(column, from, count);
        } else {
            leaf.write(column.take(scratch.rows, present), scratch.repetitions, scratch.definitions, count);
        }
    }

    private static int findPresent(boolean[] nulls, int from, int count, int[] rows, int[] definitions) {
        int present = 0;
        for (int i = 0; i < count; i++) {
            int level = nulls[from + i] ? 0 : 1;
            definitions[i] = level;
            rows[present] = from + i;
            present += level;
        }
        return present;
    }

    private void shred(Vector vector, Slots parent, int repetition, boolean optional) throws IOException {
        Slots slots = enter(vector, parent, optional);
        FlatVector base = vector.base();
        if (base instanceof StructVector struct) {
            for (Vector field : struct.fields()) {
                shred(field, slots, repetition, true);
            }
        } else if (base instanceof ArrayVector array) {
            shred(
                    array.elements(),
                    expand(slots, array.starts(), array.lengths(), repetition + 1),
                    repetition + 1,
                    true);
        } else if (base instanceof MapVector map) {
            Slots entries = expand(slots, map.starts(), map.lengths(), repetition + 1);
            shred(map.keys(), entries, repetition + 1, false);
            shred(map.values(), entries, repetition + 1, true);
        } else {
            int present = 0;
            for (int i = 0; i < slots.count; i++) {
                if (slots.rows[i] != ABSENT) {
                    slots.rows[present++] = parent.rows[i];
                }
            }
            leaves.get(nextLeaf++)
                    .write(vector.take(slots.rows, present), slots.repetitions, slots.definitions, slots.count);
        }
    }

    /** Ends the slots that are NULL here, and points the others into the vector's base. */
    private static Slots enter(Vector vector, Slots parent, boolean optional) {
        int[] rows = new int[parent.count];
        int[] definitions = parent.definitions.clone();
        for (int i = 0; i < parent.count; i++) {
            int row = parent.rows[i];
            if (row == ABSENT || (optional && vector.isNull(row))) {
                rows[i] = ABSENT;
            } else {
                rows[i] = vector.baseRow(row);
                definitions[i] += optional ? 1 : 0;
            }
        }
        return new Slots(parent.count, rows, parent.repetitions, definitions);
    }

    /** One slot for each element, and one for each collection that has none. */
    private static Slots expand(Slots parent, int[] starts, int[] lengths, int repetition) {
        int total = 0;
        for (int i = 0; i < parent.count; i++) {
            total = Math.addExact(total, parent.rows[i] == ABSENT ? 1 : Math.max(1, lengths[parent.rows[i]]));
        }
        Slots slots = new Slots(total);
        int at = 0;
        for (int i = 0; i < parent.count; i++) {
            int row = parent.rows[i];
            int length = row == ABSENT ? 0 : lengths[row];
            for (int element = 0; element < Math.max(1, length); element++) {
                slots.rows[at] = length == 0 ? ABSENT : starts[row] + element;
                slots.repetitions[at] = element == 0 ? parent.repetitions[i] : repetition;
                slots.definitions[at++] = parent.definitions[i] + Math.min(1, length);
            }
        }
        return slots;
    }
}
