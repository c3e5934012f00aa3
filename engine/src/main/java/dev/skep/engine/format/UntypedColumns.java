package dev.skep.engine.format;

import dev.skep.connector.DataType;
import dev.skep.connector.DataType.ArrayType;
import dev.skep.connector.DataType.Kind;
import dev.skep.connector.DataType.StructType;
import dev.skep.connector.Field;
import dev.skep.engine.vector.Layout;
import java.util.List;

/** Columns, or parts of them, that a file holds only NULLs of and gives no type. They are VOID until one is found. */
public final class UntypedColumns {
    private UntypedColumns() {}

    public static boolean anyIn(DataType type) {
        return type.kind() == Kind.VOID || Layout.childTypes(type).stream().anyMatch(UntypedColumns::anyIn);
    }

    /** The type, with each VOID part as another file has it. */
    public static DataType fill(DataType type, DataType other) {
        if (type instanceof StructType struct && other instanceof StructType others) {
            return new StructType(struct.fields().stream()
                    .map(field -> {
                        int index = Field.indexOf(others.fields(), field.name());
                        return index < 0
                                ? field
                                : new Field(
                                        field.name(),
                                        fill(
                                                field.type(),
                                                others.fields().get(index).type()));
                    })
                    .toList());
        }
        if (type instanceof ArrayType array && other instanceof ArrayType others) {
            return new ArrayType(fill(array.element(), others.element()));
        }
        if (type instanceof DataType.MapType map && other instanceof DataType.MapType others) {
            return new DataType.MapType(fill(map.key(), others.key()), fill(map.value(), others.value()));
        }
        return type.kind() == Kind.VOID ? other : type;
    }

    /** What no file gave a type is INT, as in Spark, since no table can store VOID. */
    public static List<Field> settle(List<Field> columns) {
        return columns.stream()
                .map(column -> new Field(column.name(), settle(column.type())))
                .toList();
    }

    private static DataType settle(DataType type) {
        if (type instanceof StructType struct) {
            return new StructType(settle(struct.fields()));
        }
        if (type instanceof ArrayType array) {
            return new ArrayType(settle(array.element()));
        }
        if (type instanceof DataType.MapType map) {
            return new DataType.MapType(settle(map.key()), settle(map.value()));
        }
        return type.kind() == Kind.VOID ? DataType.INT : type;
    }
}
