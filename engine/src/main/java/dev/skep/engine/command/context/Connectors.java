package dev.skep.engine.command.context;

import dev.skep.connector.Connector;
import dev.skep.engine.error.Condition;
import dev.skep.engine.error.Suggestions;
import dev.skep.engine.format.registry.FileFormats;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The connectors on the class path, looked for only when a table names one. */
public final class Connectors {
    private final Map<String, Connector> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    public synchronized void close() {
        byName.values().forEach(Connector::onWarehouseClose);
    }

    synchronized Connector named(String name) {
        // A tool may load the driver where the thread's loader cannot see it, and an application the other way round.
        for (ClassLoader loader :
                Arrays.asList(Thread.currentThread().getContextClassLoader(), Connector.class.getClassLoader())) {
            if (!byName.containsKey(name) && sharesTheInterface(loader)) {
                ServiceLoader.load(Connector.class, loader)
                        .forEach(connector -> byName.putIfAbsent(connector.name(), connector));
            }
        }
        Connector connector = byName.get(name);
        if (connector == null) {
            List<String> known = Stream.concat(FileFormats.names().stream(), byName.keySet().stream())
                    .toList();
            throw Condition.DATA_SOURCE_NOT_FOUND.error("There is no format or connector named `" + name
                    + "` on the class path." + Suggestions.didYouMean(name, known));
        }
        return connector;
    }

    /** A loader may hold another copy of Skep, whose connectors this one cannot use. */
    private static boolean sharesTheInterface(@Nullable ClassLoader loader) {
        try {
            return Class.forName(Connector.class.getName(), false, loader) == Connector.class;
        } catch (ClassNotFoundException e) {
            return false;
        }
    }
}
