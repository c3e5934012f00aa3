package dev.skep.engine.catalog;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.fasterxml.jackson.databind.annotation.JsonSerialize;
import dev.skep.connector.DataType;
import dev.skep.connector.Field;
import org.jspecify.annotations.Nullable;

/** A column as it was declared; {@code defaultSql} is the text of its DEFAULT expression. */
public record ColumnDefinition(
        String name,

        @JsonSerialize(using = TypeJson.Writer.class) @JsonDeserialize(using = TypeJson.Reader.class)
        DataType type,

        @Nullable String comment,
        @Nullable String defaultSql) {
    public ColumnDefinition {
        requireNonNull(name, "name");
        requireNonNull(type, "type");
    }

    public Field toField() {
        return new Field(name, type);
    }
}
