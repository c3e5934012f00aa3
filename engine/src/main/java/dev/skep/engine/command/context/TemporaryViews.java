package dev.skep.engine.command.context;

import dev.skep.engine.error.Condition;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The temporary views of one session, or the global ones that an engine's sessions share. */
public final class TemporaryViews {
    private final Map<String, TemporaryView> byName = new ConcurrentSkipListMap<>(String.CASE_INSENSITIVE_ORDER);

    @Nullable
    public TemporaryView get(String name) {
        return byName.get(name);
    }

    public void put(String name, TemporaryView view, boolean replace) {
        String key = name.toLowerCase(Locale.ROOT);
        if (replace) {
            byName.put(key, view);
        } else if (byName.putIfAbsent(key, view) != null) {
            throw Condition.TEMP_TABLE_OR_VIEW_ALREADY_EXISTS.error(
                    "The temporary view `" + name + "` exists. Choose another name, or use CREATE OR REPLACE.");
        }
    }

    public void remove(String name) {
        byName.remove(name);
    }

    /** In order of name. */
    public void forEach(BiConsumer<String, TemporaryView> action) {
        byName.forEach(action);
    }
}
