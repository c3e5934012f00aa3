package dev.skep.engine.format.parquet.read;

import dev.skep.connector.DataType;
import dev.skep.connector.DataType.Kind;
import dev.skep.engine.format.CorruptFileException;
import dev.skep.engine.format.parquet.footer.StoredField.Position;
import dev.skep.engine.vector.ArrayVector;
import dev.skep.engine.vector.ConstantVector;
import dev.skep.engine.vector.MapVector;
import dev.skep.engine.vector.StructVector;
import dev.skep.engine.vector.Vector;
import java.util.ArrayList;
import java.util.List;

/** Rebuilds a field from what its leaf columns read last. */
sealed interface FieldReader {
    /** The field's values, of which its parent expects {@code slots}. */
    Vector assemble(int slots);

    static List<Vector> assemble(List<FieldReader> fields, int slots) {
        List<Vector> vectors = new ArrayList<>(fields.size());
        for (FieldReader field : fields) {
            Vector vector = field.assemble(slots);
            CorruptFileException.check(vector.size() == slots, "its columns differ in length");
            vectors.add(vector);
        }
        return vectors;
    }

    /** A field that the file lacks. */
    record Missing(DataType type) implements FieldReader {
        @Override
        public Vector assemble(int slots) {
            return ConstantVector.of(type, null, slots);
        }
    }

    record Scalar(ColumnReader column) implements FieldReader {
        @Override
        public Vector assemble(int slots) {
            return column.vector();
        }
    }

    /** A struct, array or map, whose shape the levels of any one leaf below it give. */
    record Nested(DataType type, Position position, List<FieldReader> children, ColumnReader leaf)
            implements FieldReader {
        @Override
        public Vector assemble(int slots) {
            int[] definitions = leaf.definitions().values();
            int[] repetitions = leaf.repetitions().values();
            boolean repeats = leaf.repetitions().size() > 0;
            boolean[] nulls = new boolean[slots];
            int[] starts = new int[slots];
            int[] lengths = new int[slots];
            int found = 0;
            int elements = 0;
            for (int i = 0; i < leaf.definitions().size(); i++) {
                int repetition = repeats ? repetitions[i] : 0;
                if (repetition <= position.repetition() && definitions[i] >= position.slotDefinition()) {
                    nulls[found] = definitions[i] < position.definition();
                    starts[found++] = elements;
                }
                if (repetition <= position.repetition() + 1 && definitions[i] > position.definition()) {
                    lengths[found - 1]++;
                    elements++;
                }
            }
            if (type.kind() == Kind.STRUCT) {
                return new StructVector(type, found, FieldReader.assemble(children, found), nulls);
            }
            List<Vector> parts = FieldReader.assemble(children, elements);
            return type.kind() == Kind.ARRAY
                    ? new ArrayVector(type, found, parts.get(0), starts, lengths, nulls)
                    : new MapVector(type, found, parts.get(0), parts.get(1), starts, lengths, nulls);
        }
    }
}
