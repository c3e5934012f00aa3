package dev.skep.engine.format;

import dev.skep.connector.DataType;
import dev.skep.connector.Field;
import dev.skep.engine.vector.Layout;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The number by which a table format knows a column or a part of one, whatever its name and place.
 *
 * @param children those of a struct's fields, of an array's element, or of a map's key and value
 */
public record FieldId(int id, List<FieldId> children) {
    public FieldId {
        children = List.copyOf(children);
    }

    public FieldId(int id, FieldId... children) {
        this(id, List.of(children));
    }

    /** Throws unless each part of these columns has an id, and no two have the same. */
    public static void check(List<Field> columns, List<FieldId> ids) {
        check(new DataType.StructType(columns), ids, new HashSet<>());
    }

    private static void check(DataType type, List<FieldId> children, Set<Integer> seen) {
        List<DataType> types = Layout.childTypes(type);
        if (types.size() != children.size()) {
            throw new IllegalArgumentException(type + " needs " + types.size() + " field ids, not " + children.size());
        }
        for (int i = 0; i < types.size(); i++) {
            if (!seen.add(children.get(i).id)) {
                throw new IllegalArgumentException("The field id " + children.get(i).id + " is given twice");
            }
            check(types.get(i), children.get(i).children, seen);
        }
    }
}
