package dev.skep.engine.format;

import dev.skep.connector.DataType;
import dev.skep.connector.Field;
import dev.skep.engine.vector.ArrayVector;
import dev.skep.engine.vector.Batch;
import dev.skep.engine.vector.FlatVector;
import dev.skep.engine.vector.Layout;
import dev.skep.engine.vector.MapVector;
import dev.skep.engine.vector.StructVector;
import dev.skep.engine.vector.Vector;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Counts what no footer has, as batches go to a writer: the NaNs of FLOAT and DOUBLE leaves, whose bounds a NaN spoils
 * there, and the elements of arrays and maps, which ORC's statistics miscount.
 */
final class BatchTallies {
    private final List<FieldId> ids;
    /** Floating leaves, arrays, maps and all that lies above them. No other part of a batch is looked at. */
    private final Set<Integer> wanted = new HashSet<>();

    private final Map<Integer, Tally> tallies = new HashMap<>();

    private final Map<Integer, Long> elementCounts = new HashMap<>();

    private static final class Tally {
        final boolean isFloat;
        long nans;
        double lower = Double.POSITIVE_INFINITY;
        double upper = Double.NEGATIVE_INFINITY;

        Tally(boolean isFloat) {
            this.isFloat = isFloat;
        }

        void add(double[] values, int[] rows) {
            for (int row : rows) {
                if (Double.isNaN(values[row])) {
                    nans++;
                } else {
                    lower = Math.min(lower, values[row]);
                    upper = Math.max(upper, values[row]);
                }
            }
        }

        Object box(double value) {
            if (isFloat) {
                return (float) value;
            }
            return value;
        }
    }

    BatchTallies(List<Field> columns, List<FieldId> ids) {
        this.ids = ids;
        for (int i = 0; i < ids.size(); i++) {
            find(columns.get(i).type(), ids.get(i));
        }
    }

    private boolean find(DataType type, FieldId field) {
        boolean found =
                type.kind().isFloating() || type.kind() == DataType.Kind.ARRAY || type.kind() == DataType.Kind.MAP;
        List<DataType> children = Layout.childTypes(type);
        for (int i = 0; i < children.size(); i++) {
            found |= find(children.get(i), field.children().get(i));
        }
        if (found) {
            wanted.add(field.id());
        }
        return found;
    }

    void clear() {
        tallies.clear();
        elementCounts.clear();
    }

    long elementsOf(int id) {
        return elementCounts.getOrDefault(id, 0L);
    }

    void add(Batch batch) {
        if (!wanted.isEmpty()) {
            add(batch.columns(), ids, IntStream.range(0, batch.size()).toArray());
        }
    }

    private void add(List<? extends Vector> vectors, List<FieldId> fields, int[] rows) {
        for (int i = 0; i < fields.size(); i++) {
            if (wanted.contains(fields.get(i).id())) {
                addPresent(vectors.get(i).base(), fields.get(i), present(vectors.get(i), rows));
            }
        }
    }

    private void addPresent(FlatVector values, FieldId field, int[] rows) {
        if (values instanceof StructVector struct) {
            add(struct.fields(), field.children(), rows);
        } else if (values instanceof ArrayVector array) {
            add(List.of(array.elements()), field.children(), elements(field, rows, array.starts(), array.lengths()));
        } else if (values instanceof MapVector map) {
            add(
                    List.of(map.keys(), map.values()),
                    field.children(),
                    elements(field, rows, map.starts(), map.lengths()));
        } else {
            tallies.computeIfAbsent(field.id(), id -> new Tally(values.type().kind() == DataType.Kind.FLOAT))
                    .add(values.asDoubles().values(), rows);
        }
    }

    /** Where those of the rows that are not NULL lie in the vector's base. */
    private static int[] present(Vector vector, int[] rows) {
        int[] present = new int[rows.length];
        int count = 0;
        for (int row : rows) {
            if (!vector.isNull(row)) {
                present[count++] = vector.baseRow(row);
            }
        }
        return count == rows.length ? present : Arrays.copyOf(present, count);
    }

    private int[] elements(FieldId field, int[] rows, int[] starts, int[] lengths) {
        int count = 0;
        for (int row : rows) {
            count = Math.addExact(count, lengths[row]);
        }
        elementCounts.merge(field.id(), (long) count, Long::sum);
        int[] elements = new int[count];
        int at = 0;
        for (int row : rows) {
            for (int i = 0; i < lengths[row]; i++) {
                elements[at++] = starts[row] + i;
            }
        }
        return elements;
    }

    /** Adds the NaNs and bounds to what the footer has of a leaf, if it is a floating one. */
    FileMetrics.Column complete(int id, FileMetrics.Column stored) {
        Tally tally = tallies.get(id);
        if (tally == null) {
            return stored;
        }
        boolean bounded = tally.lower <= tally.upper;
        return new FileMetrics.Column(
                stored.bytes(),
                stored.values(),
                stored.nulls(),
                tally.nans,
                bounded ? tally.box(tally.lower) : null,
                bounded ? tally.box(tally.upper) : null);
    }
}
