package dev.skep.engine.catalog;

import static java.util.Objects.requireNonNull;

/** One table, told apart by its UUID from earlier and later tables of the same name. */
public record TableId(TableName name, String uuid) {
    public TableId {
        requireNonNull(name, "name");
        requireNonNull(uuid, "uuid");
    }
}
