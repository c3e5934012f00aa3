package dev.skep.connector;

import java.util.List;

/** A column of a table, or a field of a struct. Any of them may hold NULL. Names compare without regard to case. */
public record Field(String name, DataType type) {
    /** The position of the first field with this name, or -1. */
    public static int indexOf(List<Field> fields, String name) {
        for (int i = 0; i < fields.size(); i++) {
            if (fields.get(i).name.equalsIgnoreCase(name)) {
                return i;
            }
        }
        return -1;
    }

    public static List<String> names(List<Field> fields) {
        return fields.stream().map(Field::name).toList();
    }

    public static List<DataType> types(List<Field> fields) {
        return fields.stream().map(Field::type).toList();
    }
}
