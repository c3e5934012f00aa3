package dev.skep.jdbc.parameter;

import dev.skep.connector.DataType;
import dev.skep.engine.session.ParameterRows;
import dev.skep.engine.vector.Batch;
import dev.skep.engine.vector.Vector;
import dev.skep.engine.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** The entries of a prepared statement's batch, appended straight to vectors whose memory the next batch reuses. */
public final class ParameterBatch {
    /** Past this many mixes of types, an entry no longer looks for an older one that it would fit. */
    private static final int MOST_SEARCHED = 64;

    private final List<SameTypes> groups = new ArrayList<>();
    private int[] groupOfEntry = new int[16];
    private int size;

    public void add(Parameters entry) {
        int group = groups.size() - 1;
        int oldest = Math.max(0, groups.size() - MOST_SEARCHED);
        while (group >= oldest && !groups.get(group).fits(entry)) {
            group--;
        }
        if (group < oldest) {
            group = groups.size();
            groups.add(new SameTypes(entry.count()));
        }
        groups.get(group).add(entry);
        if (size == groupOfEntry.length) {
            groupOfEntry = Arrays.copyOf(groupOfEntry, 2 * size);
        }
        groupOfEntry[size++] = group;
    }

    /** Valid until the batch is cleared. */
    public ParameterRows rows() {
        return new ParameterRows(groups.stream().map(SameTypes::build).toList(), Arrays.copyOf(groupOfEntry, size));
    }

    public void clear() {
        size = 0;
        if (groups.size() == 1) {
            groups.get(0).reset();
        } else {
            groups.clear();
        }
    }

    /** Entries whose parameters have the same types, NULLs apart. */
    private static final class SameTypes {
        private final DataType[] types;
        private final VectorBuilder[] columns;
        private int rows;

        SameTypes(int count) {
            types = new DataType[count];
            columns = new VectorBuilder[count];
            Arrays.fill(types, DataType.VOID);
            Arrays.setAll(columns, i -> VectorBuilder.of(DataType.VOID));
        }

        boolean fits(Parameters entry) {
            for (int i = 0; rows > 0 && i < types.length; i++) {
                if (needsOtherType(entry, i) && types[i].kind() != DataType.Kind.VOID) {
                    return false;
                }
            }
            return true;
        }

        void add(Parameters entry) {
            for (int i = 0; i < types.length; i++) {
                if (needsOtherType(entry, i)) {
                    retype(i, entry.type(i));
                }
                entry.appendTo(i, columns[i]);
            }
            rows++;
        }

        Batch build() {
            return new Batch(
                    Arrays.stream(columns).<Vector>map(VectorBuilder::build).toList(), rows);
        }

        void reset() {
            Arrays.stream(columns).forEach(VectorBuilder::reset);
            rows = 0;
        }

        private boolean needsOtherType(Parameters entry, int i) {
            DataType type = entry.type(i);
            return !Objects.equals(type, types[i]) && type.kind() != DataType.Kind.VOID;
        }

        /** The column holds only NULLs so far. */
        private void retype(int i, DataType type) {
            types[i] = type;
            columns[i] = VectorBuilder.of(type);
            for (int row = 0; row < rows; row++) {
                columns[i].appendNull();
            }
        }
    }
}
