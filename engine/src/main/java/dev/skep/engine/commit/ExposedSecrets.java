package dev.skep.engine.commit;

import dev.skep.engine.error.Cancellation;
import dev.skep.engine.format.registry.FileFormats;
import dev.skep.engine.storage.HeldLock;
import dev.skep.engine.storage.JsonTrees;
import dev.skep.engine.storage.Storage;
import dev.skep.engine.storage.StoredSecrets;
import dev.skep.engine.storage.Warehouse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Moves the passwords that an earlier Skep left in a warehouse's catalog and logs to {@link StoredSecrets}, once. */
public final class ExposedSecrets {
    private static final Duration LOCK_TIMEOUT = Duration.ofSeconds(5);

    private final Tables tables;
    private final Warehouse warehouse;
    private final Storage storage;
    private final Map<Map<String, String>, Map<String, String>> kept = new HashMap<>();
    private @Nullable String user;
    private boolean leftSome;

    private ExposedSecrets(Tables tables) {
        this.tables = tables;
        warehouse = tables.warehouse();
        storage = warehouse.storage();
    }

    /** What this user may not change, or does not own, is left for its owner's next connection. */
    public static void putAway(Tables tables) {
        Warehouse warehouse = tables.warehouse();
        if (!warehouse.keepsSecretsApart() && !Storage.movesByCopy(warehouse.root())) {
            tables.quietly(() -> new ExposedSecrets(tables).sweep());
        }
    }

    private void sweep() {
        if (!storage.isWritable(warehouse.state(""))) {
            return;
        }
        for (Path location : children(warehouse.state("tables"))) {
            children(Storage.child(location, "log")).forEach(entry -> clean(entry, Storage.child(location, "lock")));
        }
        for (Path database : children(warehouse.state("catalog"))) {
            children(Storage.child(database, "tables")).forEach(table -> clean(table, null));
        }
        if (!leftSome) {
            warehouse.noteSecretsApart();
        }
    }

    /** A definition is guarded by the lock of the location that it names. */
    private void clean(Path file, @Nullable Path logsLock) {
        List<Map<String, Object>> found = new ArrayList<>();
        if (file.getName().endsWith(".json")) {
            forEachExposed(JsonTrees.read(storage, file), found::add);
        }
        if (found.isEmpty()) {
            return;
        }
        if (!storage.ownerOf(file).equals(user())) {
            leftSome = true;
            return;
        }
        Path lock = Objects.requireNonNullElseGet(
                logsLock,
                () -> tables.log((String) Objects.requireNonNull(found.get(0).get("location")))
                        .state("lock"));
        try (HeldLock unused = storage.lock(
                lock, file.toString(), Tables.holder("upgrade"), LOCK_TIMEOUT, Cancellation.withoutTimeout())) {
            Object record = JsonTrees.read(storage, file);
            if (record != null) {
                forEachExposed(
                        record,
                        table -> table.put(
                                "options", kept.computeIfAbsent(optionsOf(table), new StoredSecrets(warehouse)::keep)));
                storage.replaceWhole(Map.of(file, JsonTrees.toBytes(record)));
            }
        }
    }

    /** As the file system names the owner of a new file. */
    private String user() {
        if (user == null) {
            Path probe = warehouse.state(UUID.randomUUID() + ".tmp");
            storage.touch(probe);
            user = storage.ownerOf(probe);
            storage.delete(probe);
        }
        return user;
    }

    private List<Path> children(Path directory) {
        return storage.names(directory).stream()
                .map(name -> Storage.child(directory, name))
                .toList();
    }

    @SuppressWarnings("unchecked")
    private static void forEachExposed(@Nullable Object json, Consumer<Map<String, Object>> action) {
        if (json instanceof List<?> items) {
            items.forEach(item -> forEachExposed(item, action));
        } else if (json instanceof Map<?, ?> fields) {
            if (!(fields.get("provider") instanceof String provider && fields.get("options") instanceof Map<?, ?>)) {
                fields.values().forEach(value -> forEachExposed(value, action));
            } else if (FileFormats.named(provider).isEmpty()
                    && optionsOf(fields).entrySet().stream()
                            .anyMatch(option -> StoredSecrets.isLiteral(option.getKey(), option.getValue()))) {
                action.accept((Map<String, Object>) fields);
            }
        }
    }

    @SuppressWarnings("unchecked")
    private static Map<String, String> optionsOf(Map<?, ?> table) {
        return (Map<String, String>) Objects.requireNonNull(table.get("options"));
    }
}
