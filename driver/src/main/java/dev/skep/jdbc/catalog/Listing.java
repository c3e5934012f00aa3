package dev.skep.jdbc.catalog;

import dev.skep.connector.DataType;
import dev.skep.connector.Field;
import dev.skep.engine.session.Result;
import dev.skep.engine.vector.BatchStream;
import dev.skep.engine.vector.RowBuffer;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds a small result from Java values. */
public final class Listing {
    private Listing() {}

    public static List<@Nullable Object> row(@Nullable Object... values) {
        return Arrays.asList(values);
    }

    /** In {@code names}, # marks an integer column and ? a boolean one. A short row ends in NULLs. */
    public static Result of(String names, Stream<List<@Nullable Object>> rows) {
        List<Field> columns = Arrays.stream(names.split(" ", -1))
                .map(name -> switch (name.charAt(0)) {
                    case '#' -> new Field(name.substring(1), DataType.INT);
                    case '?' -> new Field(name.substring(1), DataType.BOOLEAN);
                    default -> new Field(name, DataType.STRING);
                })
                .toList();
        return of(columns, rows, ZoneOffset.UTC);
    }

    public static Result of(List<Field> columns, Stream<List<@Nullable Object>> rows, ZoneId zone) {
        RowBuffer buffer = new RowBuffer(Field.types(columns));
        rows.forEach(row -> buffer.addRow(Arrays.asList(Arrays.copyOf(row.toArray(), columns.size()))));
        return new Result(columns, BatchStream.of(List.of(buffer.build())), 0, zone);
    }
}
