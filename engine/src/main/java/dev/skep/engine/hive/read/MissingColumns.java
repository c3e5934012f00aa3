package dev.skep.engine.hive.read;

import dev.skep.connector.Field;
import dev.skep.connector.Filter;
import dev.skep.engine.format.FileFormat;
import dev.skep.engine.storage.InputFile;
import dev.skep.engine.vector.Batch;
import dev.skep.engine.vector.BatchStream;
import dev.skep.engine.vector.ConstantVector;
import dev.skep.engine.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Gives a column's default, and not NULL, for a file that was written before the column was added. */
final class MissingColumns implements RangeReader {

    private final FileFormat format;
    private final boolean byPosition;
    private final Map<String, @Nullable Object> values;

    MissingColumns(FileFormat format, boolean byPosition, Map<String, @Nullable Object> values) {
        this.format = format;
        this.byPosition = byPosition;
        this.values = values;
    }

    @Override
    public BatchStream read(
            InputFile file, long start, long end, List<Field> stored, List<Field> wanted, List<Filter> filters) {
        if (wanted.stream().noneMatch(column -> values.containsKey(column.name()))) {
            return format.read(file, start, end, stored, wanted, filters);
        }
        List<Field> inFile = format.columnsOf(file);
        boolean positional = byPosition || format.ignoresNames(file);
        Predicate<Field> missing = column -> values.containsKey(column.name())
                && (positional
                        ? Field.indexOf(stored, column.name()) >= inFile.size()
                        : Field.indexOf(inFile, column.name()) < 0);
        if (wanted.stream().noneMatch(missing)) {
            return format.read(file, start, end, stored, wanted, filters);
        }
        List<Field> present = wanted.stream().filter(missing.negate()).toList();
        // The filters are only hints, and the format would take the missing columns for NULL.
        BatchStream rows = format.read(file, start, end, stored, present, List.of());
        return new BatchStream() {
            @Override
            public @Nullable Batch next() {
                Batch batch = rows.next();
                return batch == null ? null : filled(batch, present, wanted);
            }

            @Override
            public void close() {
                rows.close();
            }
        };
    }

    private Batch filled(Batch batch, List<Field> present, List<Field> wanted) {
        List<Vector> columns = new ArrayList<>();
        for (Field column : wanted) {
            int position = present.indexOf(column);
            columns.add(
                    position >= 0
                            ? batch.column(position)
                            : ConstantVector.of(column.type(), values.get(column.name()), batch.size()));
        }
        return new Batch(columns, batch.size());
    }
}
