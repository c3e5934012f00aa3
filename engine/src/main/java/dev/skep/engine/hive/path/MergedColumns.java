package dev.skep.engine.hive.path;

import dev.skep.connector.DataType;
import dev.skep.connector.Field;
import dev.skep.engine.error.Condition;
import dev.skep.engine.format.FileFormat;
import dev.skep.engine.format.UntypedColumns;
import dev.skep.engine.function.Coercion;
import dev.skep.engine.storage.InputFile;
import java.util.ArrayList;
import java.util.List;

/** The columns of files that each name their own: all of them, by name, each in a type that holds every file's values. */
final class MergedColumns {
    private MergedColumns() {}

    static List<Field> of(FileFormat format, List<InputFile> files) {
        List<Field> merged = List.of();
        for (InputFile file : files) {
            merged = merge(merged, format.columnsOf(file), file);
        }
        return UntypedColumns.settle(merged);
    }

    private static List<Field> merge(List<Field> known, List<Field> more, InputFile file) {
        List<Field> merged = new ArrayList<>(known);
        for (Field field : more) {
            int position = Field.indexOf(merged, field.name());
            if (position < 0) {
                merged.add(field);
            } else {
                Field earlier = merged.get(position);
                merged.set(
                        position,
                        new Field(
                                earlier.name(),
                                merge(
                                        UntypedColumns.fill(earlier.type(), field.type()),
                                        UntypedColumns.fill(field.type(), earlier.type()),
                                        field.name(),
                                        file)));
            }
        }
        return merged;
    }

    private static DataType merge(DataType known, DataType next, String name, InputFile file) {
        if (known instanceof DataType.StructType a && next instanceof DataType.StructType b) {
            return new DataType.StructType(merge(a.fields(), b.fields(), file));
        }
        if (known instanceof DataType.ArrayType a && next instanceof DataType.ArrayType b) {
            return new DataType.ArrayType(merge(a.element(), b.element(), name, file));
        }
        if (known.equals(next)) {
            return known;
        }
        if (known.kind().isNumeric()
                && next.kind().isNumeric()
                && known.kind().isFloating() == next.kind().isFloating()) {
            if (Coercion.widens(next, known)) {
                return known;
            }
            if (Coercion.widens(known, next)) {
                return next;
            }
        }
        throw Condition.UNABLE_TO_INFER_SCHEMA.error("The column `" + name + "` is " + next + " in " + file.location()
                + ", but " + known + " in the files before it. Read them apart, and CAST.");
    }
}
