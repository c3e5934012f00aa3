package dev.skep.engine.format.parquet;

import dev.skep.connector.DataType;
import dev.skep.connector.DataType.ArrayType;
import dev.skep.connector.DataType.StructType;
import dev.skep.connector.Field;
import dev.skep.engine.error.Condition;
import java.util.List;
import org.apache.parquet.format.SchemaElement;
import org.jspecify.annotations.Nullable;

/** A field of a file's schema, with the many shapes of lists and maps reduced to one. */
sealed interface StoredField {
    /**
     * Where a field lies in the schema.
     *
     * @param repetition the number of collections around it
     * @param slotDefinition the definition level from which it has a slot, being in an element of those collections
     * @param definition the definition level from which it is not NULL
     */
    record Position(String name, String path, int repetition, int slotDefinition, int definition) {}

    Position position();

    /** The type that Spark gives the field. */
    DataType inferType(String location);

    record Leaf(Position position, int column, SchemaElement element) implements StoredField {
        @Override
        public DataType inferType(String location) {
            return StoredType.of(element)
                    .sqlType()
                    .orElseThrow(() -> Condition.UNSUPPORTED_DATATYPE.error(
                            "Column `" + position.path + "` of " + location + " has the unsupported Parquet type "
                                    + StoredType.of(element) + ". Declare a table that leaves it out."));
        }
    }

    record Struct(Position position, List<StoredField> fields) implements StoredField {
        /** Prefers the very name to one in another case. */
        @Nullable
        StoredField field(String name) {
            StoredField found = null;
            for (StoredField field : fields) {
                if (field.position().name.equals(name)) {
                    return field;
                }
                if (found == null && field.position().name.equalsIgnoreCase(name)) {
                    found = field;
                }
            }
            return found;
        }

        @Override
        public DataType inferType(String location) {
            return new StructType(fields.stream()
                    .map(field -> new Field(field.position().name, field.inferType(location)))
                    .toList());
        }
    }

    /** A list, whose one child is the element, or a map, whose two are the key and the value. */
    record Repeated(Position position, List<StoredField> children) implements StoredField {
        @Override
        public DataType inferType(String location) {
            DataType first = children.get(0).inferType(location);
            return children.size() == 1
                    ? new ArrayType(first)
                    : new DataType.MapType(first, children.get(1).inferType(location));
        }
    }
}
