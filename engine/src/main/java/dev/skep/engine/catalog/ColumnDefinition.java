package dev.skep.engine.catalog;

import static java.util.Objects.requireNonNull;

import dev.skep.connector.DataType;
import dev.skep.connector.Field;
import org.jspecify.annotations.Nullable;

/**
 * A column as it was declared.
 *
 * @param defaultSql the text of its DEFAULT expression
 * @param missingSql a constant, which is its value in files that lack the column
 */
public record ColumnDefinition(
        String name,

        DataType type,

        @Nullable String comment,
        @Nullable String defaultSql,
        @Nullable String missingSql) {
    public ColumnDefinition {
        requireNonNull(name, "name");
        requireNonNull(type, "type");
    }

    public ColumnDefinition(String name, DataType type, @Nullable String comment, @Nullable String defaultSql) {
        this(name, type, comment, defaultSql, null);
    }

    public Field toField() {
        return new Field(name, type);
    }
}
