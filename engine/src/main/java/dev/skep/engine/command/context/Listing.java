package dev.skep.engine.command.context;

import dev.skep.connector.DataType;
import dev.skep.connector.Field;
import dev.skep.engine.vector.BatchStream;
import dev.skep.engine.vector.RowBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A command that returns a few rows of its own making. */
public record Listing(List<Field> columns, Supplier<Stream<List<@Nullable Object>>> rows) implements Command {
    public static List<Field> strings(String... names) {
        return Arrays.stream(names)
                .map(name -> new Field(name, DataType.STRING))
                .toList();
    }

    public static List<@Nullable Object> row(@Nullable Object... values) {
        return Arrays.asList(values);
    }

    @Override
    public Output run() {
        RowBuffer buffer = new RowBuffer(Field.types(columns));
        rows.get().forEachOrdered(buffer::addRow);
        return new Output(BatchStream.of(List.of(buffer.build())), 0);
    }
}
