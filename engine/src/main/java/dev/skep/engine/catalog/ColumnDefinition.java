package dev.skep.engine.catalog;

import dev.skep.connector.DataType;
import dev.skep.connector.Field;
import org.jspecify.annotations.Nullable;

/** A column as it was declared; {@code defaultSql} is the text of its DEFAULT expression. */
public record ColumnDefinition(
        String name,
        DataType type,
        @Nullable String comment,
        @Nullable String defaultSql) {
    public Field toField() {
        return new Field(name, type);
    }
}
