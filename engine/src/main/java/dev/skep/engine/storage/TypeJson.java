package dev.skep.engine.storage;

import dev.skep.connector.DataType;
import dev.skep.connector.DataType.ArrayType;
import dev.skep.connector.DataType.MapType;
import dev.skep.connector.DataType.StructType;
import dev.skep.connector.Field;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The stored form of an array, a map or a struct, which sets only its own components. Any other type is its name. */
record TypeJson(
        @Nullable DataType element,
        @Nullable DataType key,
        @Nullable DataType value,
        @Nullable List<Field> fields) {
    /** A string, or a record of this class. */
    static Object of(DataType type) {
        if (type instanceof ArrayType array) {
            return new TypeJson(array.element(), null, null, null);
        }
        if (type instanceof MapType map) {
            return new TypeJson(null, map.key(), map.value(), null);
        }
        return type instanceof StructType struct ? new TypeJson(null, null, null, struct.fields()) : type.toString();
    }

    DataType toType() {
        if (element != null) {
            return new ArrayType(element);
        }
        if (key != null) {
            return new MapType(key, Objects.requireNonNull(value, "value"));
        }
        for (Field field : Objects.requireNonNull(fields, "fields")) {
            Objects.requireNonNull(field.name(), "name");
            Objects.requireNonNull(field.type(), "type");
        }
        return new StructType(fields);
    }
}
