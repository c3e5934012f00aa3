package dev.skep.engine.catalog;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A database; {@code location} is where its managed tables go, as {@code Warehouse.toLocation} records it. */
public record DatabaseDefinition(
        String name, String location, @Nullable String comment, Map<String, String> properties) {
    public DatabaseDefinition {
        requireNonNull(name, "name");
        requireNonNull(location, "location");
        properties = new TreeMap<>(properties);
    }
}
